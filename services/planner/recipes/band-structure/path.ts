import { reciprocal } from '#lib/crystal/lattice.ts';
import { add, apply, type Mat3, norm, scale, subtract, type Vec3 } from '#lib/crystal/vector.ts';
import type { BandPath } from '#lib/tasks/geometry.ts';

export interface SampledPath {
  kPoints: Vec3[];
  /** For each k-point, the distance along the path in 1/Å. */
  distances: number[];
  /** The stretches without a jump, as ranges of indices. */
  stretches: [first: number, end: number][];
  ticks: { at: number; label: string }[];
}

export function samplePath({ segments }: BandPath, lattice: Mat3, spacing: number): SampledPath {
  const path: SampledPath = { kPoints: [], distances: [], stretches: [], ticks: [] };
  for (const [index, { from, to, start, end }] of segments.entries()) {
    const travelled = path.distances.at(-1) ?? 0;
    const joined = segments[index - 1]?.to === from;
    if (!joined) {
      const previous = path.ticks.pop();
      path.ticks.push({ at: travelled, label: previous ? `${previous.label}|${from}` : from });
    }
    const first = (joined ? path.stretches.pop()?.[0] : undefined) ?? path.kPoints.length;

    const step = subtract(end, start);
    const length = norm(apply(step, reciprocal(lattice)));
    const intervals = Math.max(2, Math.ceil(length / spacing));
    for (let i = joined ? 1 : 0; i <= intervals; i++) {
      path.kPoints.push(add(start, scale(step, i / intervals)));
      path.distances.push(travelled + (length * i) / intervals);
    }
    path.stretches.push([first, path.kPoints.length]);
    path.ticks.push({ at: travelled + length, label: to });
  }
  return path;
}

/** Names a point of the path: "Γ", or "85% of the way from Γ to X". */
export function placeOnPath({ kPoints, distances, ticks, stretches }: SampledPath, k: Vec3): string | undefined {
  const index = kPoints.findIndex((point) => norm(subtract(point, k)) < 1e-6);
  const distance = distances[index];
  if (distance === undefined) return undefined;
  const next = ticks.findIndex(({ at }) => at > distance - 1e-9);
  const [before, after] = [ticks[next - 1], ticks[next]];
  const afterJump = stretches.some(([first]) => first === index);
  if (!before || !after || after.at - distance < 1e-9) return after?.label.split('|').at(afterJump ? -1 : 0);
  const fraction = Math.round((100 * (distance - before.at)) / (after.at - before.at));
  return `${fraction}% of the way from ${before.label.split('|').at(-1)} to ${after.label.split('|')[0]}`;
}
