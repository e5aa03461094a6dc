import { z } from 'zod';

export const Vec3 = z.tuple([z.number(), z.number(), z.number()]);
export type Vec3 = z.infer<typeof Vec3>;

/** Three rows. */
export const Mat3 = z.tuple([Vec3, Vec3, Vec3]);
export type Mat3 = z.infer<typeof Mat3>;

export type Axis = 0 | 1 | 2;

export const triple = <T>(of: (axis: Axis) => T): [T, T, T] => [of(0), of(1), of(2)];

// These run in the innermost loops, where `triple` would cost several times as much.
export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a: Vec3): number => Math.sqrt(dot(a, a));
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const transpose = (m: Mat3): Mat3 => triple((i) => triple((j) => m[j][i]));
export const determinant = (m: Mat3): number => dot(m[0], cross(m[1], m[2]));
export const trace = (m: Mat3): number => m[0][0] + m[1][1] + m[2][2];

/** Row vector times matrix. With a lattice, this takes fractional coordinates to Cartesian ones. */
export const apply = (v: Vec3, m: Mat3): Vec3 => [
  v[0] * m[0][0] + v[1] * m[1][0] + v[2] * m[2][0],
  v[0] * m[0][1] + v[1] * m[1][1] + v[2] * m[2][1],
  v[0] * m[0][2] + v[1] * m[1][2] + v[2] * m[2][2],
];
export const multiply = (a: Mat3, b: Mat3): Mat3 => triple((i) => apply(a[i], b));

export function inverse(m: Mat3): Mat3 {
  const cofactors: Mat3 = [cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])];
  const factor = 1 / determinant(m);
  return transpose(triple((i) => scale(cofactors[i], factor)));
}
