import { z } from 'zod';
import { determinant, dot, inverse, type Mat3, norm, scale, transpose, triple, type Vec3 } from './vector.ts';

/** Lengths in Å, angles in degrees. */
export const CellParameters = z.object({
  a: z.number(),
  b: z.number(),
  c: z.number(),
  alpha: z.number(),
  beta: z.number(),
  gamma: z.number(),
});
export type CellParameters = z.infer<typeof CellParameters>;

const DEGREE = Math.PI / 180;

export const volumeOf = (lattice: Mat3): number => Math.abs(determinant(lattice));

/** Reciprocal vectors as rows, in 1/Å with the factor 2π. */
export function reciprocal(lattice: Mat3): Mat3 {
  const rows = transpose(inverse(lattice));
  return triple((i) => scale(rows[i], 2 * Math.PI));
}

export function parametersOf([a, b, c]: Mat3): CellParameters {
  const angle = (u: Vec3, v: Vec3) => Math.acos(dot(u, v) / (norm(u) * norm(v))) / DEGREE;
  return { a: norm(a), b: norm(b), c: norm(c), alpha: angle(b, c), beta: angle(a, c), gamma: angle(a, b) };
}

/** Puts a along x and b in the xy plane. */
export function latticeFrom({ a, b, c, alpha, beta, gamma }: CellParameters): Mat3 {
  const cx = Math.cos(beta * DEGREE);
  const cy = (Math.cos(alpha * DEGREE) - cx * Math.cos(gamma * DEGREE)) / Math.sin(gamma * DEGREE);
  return [
    [a, 0, 0],
    [b * Math.cos(gamma * DEGREE), b * Math.sin(gamma * DEGREE), 0],
    [c * cx, c * cy, c * Math.sqrt(1 - cx * cx - cy * cy)],
  ];
}
