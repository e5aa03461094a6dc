import type { KPointStates } from '#lib/qe/pw-xml.ts';
import type { BandEdges } from '#lib/tasks/analyzer.ts';

/** In eV. Bands that come closer than this touch, as far as the calculation can tell. */
const SMALLEST_GAP = 0.005;

/** How far the electrons of one spin may be from a whole number in an insulator. */
const WHOLE = 0.02;

/**
 * Fills the bands by counting electrons, which needs no Fermi level: a crystal has a gap only if each spin fills a
 * whole number of bands, and those all lie below the rest. Null for a metal.
 */
export function bandEdges(runs: KPointStates[][], electrons: number, totalMagnetization: number): BandEdges | null {
  const spins = runs[0]?.[0]?.energies.length;
  const counts =
    spins === 2 ? [(electrons + totalMagnetization) / 2, (electrons - totalMagnetization) / 2] : [electrons / 2];
  if (counts.some((count) => Math.abs(count - Math.round(count)) > WHOLE)) return null;

  const points = runs.flatMap((states, run) =>
    states.map(({ k, energies }) => {
      const filled = counts.map((count, spin) => energies[spin]?.[Math.round(count) - 1] ?? -Infinity);
      const empty = counts.map((count, spin) => energies[spin]?.[Math.round(count)] ?? Infinity);
      return { k, run, top: Math.max(...filled), bottom: Math.min(...empty) };
    }),
  );
  // Where runs share a point, the earlier one keeps it unless the later is better by more than a path resolves.
  const margin = (best: { run: number }, point: { run: number }) => (point.run === best.run ? 0 : 0.004);
  const valence = points.reduce((best, point) => (point.top > best.top + margin(best, point) ? point : best));
  const conduction = points.reduce((best, point) => (point.bottom < best.bottom - margin(best, point) ? point : best));
  if (!Number.isFinite(conduction.bottom) || conduction.bottom - valence.top < SMALLEST_GAP) return null;
  return {
    valence: { energy: valence.top, k: valence.k, run: valence.run },
    conduction: { energy: conduction.bottom, k: conduction.k, run: conduction.run },
    smallestDirectGap: points.reduce((least, { top, bottom }) => Math.min(least, bottom - top), Infinity),
  };
}
