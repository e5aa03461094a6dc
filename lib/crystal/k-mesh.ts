import { reciprocal } from './lattice.ts';
import { type Mat3, norm, triple, type Vec3 } from './vector.ts';

/** The coarsest mesh whose points are at most `spacing` apart, in 1/Å with the factor 2π. */
export function meshFor(lattice: Mat3, spacing: number): Vec3 {
  const vectors = reciprocal(lattice);
  // Rounding first gives equivalent axes equal divisions.
  return triple((i) => Math.max(1, Math.ceil(Number((norm(vectors[i]) / spacing).toFixed(4)))));
}

export const formatMesh = (mesh: Vec3): string => mesh.join('×');
