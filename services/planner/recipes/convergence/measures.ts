import { defined } from '#lib/errors.ts';

/** Two common meanings of "the error" of a scan. The first is the more forgiving, as it misses a slow drift. */
export const MEASURES = {
  'change to the next value': (energies: number[], index: number) => energies[index + 1],
  'difference from the highest value': (energies: number[]) => energies.at(-1),
};
export type Measure = keyof typeof MEASURES;
export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

/** In meV, for every energy but the last, which has nothing to be measured against. */
export const errorsOf = (energies: number[], measure: Measure): number[] =>
  energies.slice(0, -1).map((energy, index) => 1000 * Math.abs(energy - defined(MEASURES[measure](energies, index))));

/** The first place from which the error stays below the tolerance, so that a chance crossing does not count. */
export function firstConverged(errors: number[], tolerance: number): number | undefined {
  const index = errors.findLastIndex((error) => error >= tolerance) + 1;
  return index < errors.length ? index : undefined;
}
