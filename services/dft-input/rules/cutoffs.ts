import { Rejection } from '#lib/errors.ts';
import type { Situation } from '#lib/tasks/dft-input.ts';
import { PROTOCOLS } from '../protocols.ts';
import type { Pseudopotential } from '../pseudopotentials.ts';
import { AS_REQUESTED, type Ruling } from './rule.ts';

const inRy = (value: number, reason: string): Ruling<number> => ({
  value,
  shown: `${Number(value.toFixed(2))} Ry`,
  reason,
});

export function wavefunctionCutoff(
  { method, purpose }: Situation,
  pseudopotentials: Pseudopotential[],
): Ruling<number> {
  const { lowestCutoff, stressFactor } = PROTOCOLS[method.protocol];
  const hardest = pseudopotentials.reduce((a, b) => (b.ecutwfc > a.ecutwfc ? b : a));
  const advice = `the ${hardest.ecutwfc} Ry that SSSP recommends for ${hardest.element}`;
  if (method.ecutwfc) {
    return inRy(
      method.ecutwfc,
      method.ecutwfc < hardest.ecutwfc ? `As requested, though below ${advice}.` : AS_REQUESTED,
    );
  }
  if (lowestCutoff > hardest.ecutwfc)
    return inRy(lowestCutoff, `The ${method.protocol} protocol's minimum, above ${advice}.`);
  if (purpose === 'stress' && stressFactor > 1) {
    const reason = `${stressFactor} times ${advice}, because the cell follows the stress, which converges more slowly than the energy.`;
    return inRy(Math.round(hardest.ecutwfc * stressFactor), reason);
  }
  return inRy(hardest.ecutwfc, `The highest that SSSP recommends for these elements (${hardest.element}).`);
}

export function densityCutoff(
  { method }: Situation,
  pseudopotentials: Pseudopotential[],
  ecutwfc: number,
): Ruling<number> {
  if (method.ecutrho) {
    if (method.ecutrho >= 4 * ecutwfc) return inRy(method.ecutrho, AS_REQUESTED);
    throw new Rejection(
      `ecutrho is ${method.ecutrho} Ry, but must be at least four times ecutwfc, which is ${ecutwfc} Ry. Raise it, or leave it out.`,
    );
  }
  const { densityRatio } = PROTOCOLS[method.protocol];
  if (method.ecutwfc || densityRatio) {
    const ratio = Math.max(...pseudopotentials.map((pseudo) => pseudo.ecutrho / pseudo.ecutwfc));
    // SSSP gives a ratio of four to norm-conserving pseudopotentials alone.
    if (densityRatio && ratio > 4) {
      return inRy(
        densityRatio * ecutwfc,
        `${densityRatio} times the wavefunction cutoff, the ${method.protocol} protocol's convention.`,
      );
    }
    return inRy(
      ratio * ecutwfc,
      `${Number(ratio.toFixed(2))} times the wavefunction cutoff, the highest ratio that SSSP recommends for these elements.`,
    );
  }
  const recommended = Math.max(...pseudopotentials.map((pseudo) => pseudo.ecutrho));
  if (recommended >= 4 * ecutwfc) return inRy(recommended, 'The highest that SSSP recommends for these elements.');
  return inRy(4 * ecutwfc, 'Four times the wavefunction cutoff, which the density needs at least.');
}
