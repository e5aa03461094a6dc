import type { z } from 'zod';
import { Rejection } from '#lib/errors.ts';
import type { Lab } from '../../lab/lab.ts';
import type { options } from './options.ts';
import { fitted, type Sampler, type Scan } from './scan.ts';

const USUAL = { halfRange: 6, points: 7 };
const MOST_POINTS = 101;

/** With fewer energies than this, four parameters leave nothing to check the fit with. */
const ENOUGH_WITHOUT_PRESSURE = 5;

export const fitsPressure = (changes: number[] | undefined): boolean =>
  !changes || changes.length < ENOUGH_WITHOUT_PRESSURE;

/** The changes of volume, in per cent, if the request fixes them. */
export function requestedChanges({ range, step, points }: z.infer<typeof options>): number[] | undefined {
  if (!range && !step && !points) return undefined;
  const halfRange = step
    ? step * (points ? (points - 1) / 2 : Math.max(2, Math.round(USUAL.halfRange / step)))
    : USUAL.halfRange;
  const [from, to] = range ?? [-halfRange, halfRange];
  const intervals = step ? (to - from) / step : (points ?? USUAL.points) - 1;
  const count = Math.round(intervals) + 1;
  if (Math.abs(intervals + 1 - count) > 1e-6)
    throw new Rejection(`Steps of ${step}% do not lead from ${from}% to ${to}%. Which step or range do you want?`);
  if (count < 3 || count > MOST_POINTS)
    throw new Rejection(
      `That makes ${count} volumes, and an equation of state takes 3 to ${MOST_POINTS}. Which step do you want?`,
    );
  return Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));
}

/** The volume nearest the centre goes first, and the rest start from its density, all at once. */
export async function fixedScan(lab: Lab, sample: Sampler, centre: number, changes: number[]): Promise<Scan> {
  const volumes = changes.toSorted((a, b) => Math.abs(a) - Math.abs(b)).map((change) => centre * (1 + change / 100));
  const first = await sample(volumes.slice(0, 1));
  return fitted(lab, [...first, ...(await sample(volumes.slice(1), first))], fitsPressure(changes));
}
