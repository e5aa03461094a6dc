import type { Situation } from '#lib/tasks/dft-input.ts';
import { PROTOCOLS } from '../protocols.ts';
import type { Ruling } from './rule.ts';

/** In Ry per cell, however large the cell. */
const LOOSEST = 1e-6;

/**
 * The error of the energy is of second order in that of the density, but the error of the stress is of first order.
 * With semicore states, an SCF error of 1e-9 Ry per atom can leave 0.15 GPa in the pressure.
 */
const FOR_STRESS = 100;

export function scfThreshold({ structure, method, purpose }: Situation): Ruling<{ scf: number; finalScf: number }> {
  const usual = Math.min(LOOSEST, PROTOCOLS[method.protocol].scfThreshold * structure.sites.length);
  const finalScf = usual / FOR_STRESS;
  const scf = purpose === 'pressure' ? finalScf : usual;
  const reason =
    purpose === 'pressure'
      ? 'The fit rests on pressures, which need a hundred times less SCF error than energies do.'
      : `The ${method.protocol} protocol's, for a cell of this size. A relaxation tightens it a hundredfold as it closes in.`;
  return { value: { scf, finalScf }, shown: `${Number(scf.toPrecision(3)).toExponential()} Ry`, reason };
}
