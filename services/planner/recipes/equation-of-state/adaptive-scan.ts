import { defined } from '#lib/errors.ts';
import type { Point } from '../../lab/calculator.ts';
import type { Lab } from '../../lab/lab.ts';
import { pressureOf } from '../mechanics.ts';
import { brackets, fitted, type Sampler, type Scan, volumeAt } from './scan.ts';

/** Volumes lie on a ladder with this ratio between its rungs. */
const RUNG = 1.04;
/** Points further than this many rungs from the minimum only helped to find it. */
const REACH = 3.5;
const MOST_RUNGS_AT_A_TIME = 6;
const MOST_ROUNDS = 8;
const MOST_FITTED = 7;

/** The relative uncertainty of the bulk modulus at which no more volumes are added. */
const GOOD_ENOUGH = 0.01;

/**
 * Fits energies and pressures together, so three volumes around the minimum give six data for five parameters.
 * Volumes are added only while the minimum is not bracketed, or energies and pressures disagree.
 */
export async function adaptiveScan(lab: Lab, sample: Sampler, start: number): Promise<Scan> {
  const rungOf = (volume: number) => Math.log(volume / start) / Math.log(RUNG);
  const found = new Map<number, Point>();
  // From a measured cell, PBE tends to expand, and to shrink once dispersion is added.
  let wanted = [0, lab.method.dispersion === 'none' ? 1 : -1];

  for (let round = 1; ; round++) {
    const points = await sample(
      wanted.map((rung) => start * RUNG ** rung),
      [...found.values()],
    );
    for (const [index, rung] of wanted.entries()) found.set(rung, defined(points[index]));

    const guess = zeroOfPressure([...found.values()], rungOf);
    const near = [...found].filter(([rung]) => Math.abs(rung - guess) <= REACH).map(([, point]) => point);
    const last = round === MOST_ROUNDS;
    const scan =
      near.length >= 3 || last ? await fitted(lab, near.length >= 3 ? near : [...found.values()], true) : undefined;
    const { value = 0, uncertainty = Infinity } = scan?.fit?.bulkModulus ?? {};
    const bracketed = scan !== undefined && brackets(scan, 0.005);
    if (scan && (last || (bracketed && (uncertainty < GOOD_ENOUGH * value || near.length >= MOST_FITTED)))) return scan;

    const centre = Math.round(
      scan?.fit && Math.abs(rungOf(scan.fit.volume.value) - guess) < 2 ? rungOf(scan.fit.volume.value) : guess,
    );
    const missing = (reach: number) =>
      Array.from({ length: 2 * reach + 1 }, (_, i) => centre - reach + i).filter((rung) => !found.has(rung));
    wanted = [1, 2, 3].map(missing).find((rungs) => rungs.length > 0) ?? [];
    if (scan && wanted.length === 0) return scan;
  }
}

/** Where the line through the two points of least pressure crosses zero, in rungs. */
function zeroOfPressure(points: Point[], rungOf: (volume: number) => number): number {
  const [a, b] = points
    .map((point) => ({ rung: rungOf(volumeAt(point)), pressure: pressureOf(point) }))
    .sort((one, other) => Math.abs(one.pressure) - Math.abs(other.pressure));
  const { rung, pressure } = defined(a);
  const slope = (defined(b).pressure - pressure) / (defined(b).rung - rung);
  const distance = slope < 0 ? Math.abs(pressure / slope) : Infinity;
  return rung + Math.sign(pressure) * Math.min(distance, MOST_RUNGS_AT_A_TIME);
}
