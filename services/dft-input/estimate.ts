import { volumeOf } from '#lib/crystal/lattice.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import type { PwInput } from '#lib/qe/pw-input.ts';
import type { Settings } from '#lib/tasks/dft-input.ts';
import { ANGSTROM_PER_BOHR } from '#lib/units.ts';
import { irreducibleKPoints } from './compose.ts';

/** The time of one SCF calculation on one present-day core, good to a factor of a few. */
export function scfCoreSeconds(structure: Structure, settings: Settings): number {
  const planeWavesBelow = (cutoffRy: number) =>
    ((volumeOf(structure.lattice) / ANGSTROM_PER_BOHR ** 3) * cutoffRy ** 1.5) / (6 * Math.PI ** 2);
  const spins = settings.startingMagnetization ? 2 : 1;
  const iterations = settings.startingMagnetization ? 14 : 8;
  // Points on mirror planes and axes have fewer partners than the bound assumes.
  const kPoints = 2 * irreducibleKPoints(settings.kPoints, settings) + 4;
  const { bands } = settings;
  // Fourier transforms grow with the bands, orthogonalisation with their square.
  const wavefunctions = kPoints * planeWavesBelow(settings.ecutwfc) * bands * (1.2e-6 + 1e-8 * bands);
  const density = planeWavesBelow(settings.ecutrho) * 6e-6;
  return 1 + spins * iterations * (wavefunctions + density);
}

/** A relaxation takes a dozen or so steps, each with about half the iterations of a cold SCF cycle. */
const RELAXATION_IN_SCFS = 6;

/** The same for any run. Finding bands from nothing costs about as much for each k-point as a whole SCF cycle. */
export function runCoreSeconds(input: PwInput, settings: Settings): number {
  const scf = scfCoreSeconds(input.structure, { ...settings, bands: Number(input.system.nbnd ?? settings.bands) });
  const points = irreducibleKPoints(input.kPoints, settings) / irreducibleKPoints(settings.kPoints, settings);
  return scf * points * (input.ions ? RELAXATION_IN_SCFS : 1);
}
