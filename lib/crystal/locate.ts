import { neighbourFinder } from './neighbours.ts';
import type { Mat3, Vec3 } from './vector.ts';

/** For each of `points`, the index of a position within `tolerance` Å of it or of its periodic images, or -1. */
export function locate(points: Vec3[], positions: Vec3[], lattice: Mat3, tolerance: number): number[] {
  const sites = [...positions, ...points].map((position) => ({ element: '', position }));
  const neighboursOf = neighbourFinder({ lattice, sites }, tolerance);
  return points.map(
    (_, point) => neighboursOf(positions.length + point).find(({ index }) => index < positions.length)?.index ?? -1,
  );
}
