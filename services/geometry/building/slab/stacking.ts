import { coprime, normalOf, reducedPair } from '#lib/crystal/miller.ts';
import {
  add,
  cross,
  determinant,
  dot,
  inverse,
  type Mat3,
  multiply,
  norm,
  scale,
  subtract,
  triple,
  type Vec3,
} from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Group } from './groups.ts';

/** In Å. Atoms closer than this in height are one, buckled, plane. */
const PLANE_TOLERANCE = 0.2;

export interface Plane {
  groups: Group[];
  /** The height of the middle of the gap above it. */
  cut: number;
}

/** A crystal as a stack of planes. Vectors are Cartesian, in the crystal's frame. */
export interface Stacking {
  /** The smallest surface cell, right-handed about `normal`. */
  surface: [Vec3, Vec3];
  normal: Vec3;
  /** The height after which the planes repeat. */
  period: number;
  planesPerPeriod: number;
  /** Any plane of the endless stack, counted upward. */
  planeAt(index: number): Plane;
}

/** Two lattice vectors in the plane and one that leads to the next, by Euclid's algorithm on the plane's indices. */
function basisFor(direction: Vec3, lattice: Mat3, axes: Mat3): Mat3 {
  const cells = Math.max(1, Math.round(Math.abs(determinant(multiply(axes, inverse(lattice))))));
  const indices = coprime(triple((i) => Math.round(12 * cells * dot(lattice[i], direction))));
  const rows = triple((i) => ({ vector: lattice[i], index: indices[i] }));
  for (const row of [0, 1] as const) {
    while (rows[row].index !== 0) {
      const times = Math.trunc(rows[2].index / rows[row].index);
      const vector = subtract(rows[2].vector, scale(rows[row].vector, times));
      [rows[2], rows[row]] = [rows[row], { vector, index: rows[2].index - times * rows[row].index }];
    }
  }
  return [rows[0].vector, rows[1].vector, scale(rows[2].vector, rows[2].index)];
}

export function surfaceCell(first: Vec3, second: Vec3, normal: Vec3): [Vec3, Vec3] {
  const [a, b] = reducedPair(first, second);
  if (dot(cross(a, b), normal) > 0) return [a, b];
  return Math.abs(dot(a, b)) < 1e-6 ? [a, scale(b, -1)] : [b, a];
}

/** `miller` refers to `axes`, and `groups` fill one cell of `lattice`. */
export function stackingOf(miller: Vec3, axes: Mat3, lattice: Mat3, groups: Group[]): Stacking {
  const direction = normalOf(miller, axes);
  const normal = scale(direction, 1 / norm(direction));
  const [first, second, step] = basisFor(direction, lattice, axes);
  const period = dot(step, normal);
  const heightOf = (group: Group) => dot(group.centre, normal);
  const raised = (group: Group, periods: number) => ({ ...group, centre: add(group.centre, scale(step, periods)) });

  const sorted = groups
    .map((group) => raised(group, -Math.floor(heightOf(group) / period + 1e-9)))
    .sort((a, b) => heightOf(a) - heightOf(b));
  const groupAt = (index: number) => raised(defined(sorted[index % sorted.length]), Math.floor(index / sorted.length));
  const gaps = sorted.map((group, index) => heightOf(groupAt(index + 1)) - heightOf(group));
  // On a facet of high index all planes are close, and the widest gaps still part them.
  const tolerance = Math.min(PLANE_TOLERANCE, 0.49 * Math.max(...gaps));
  const ends = [...gaps.keys()].filter((index) => defined(gaps[index]) > tolerance);
  const planes = ends.map((below, index): Plane => {
    const last = ends[index + 1] ?? defined(ends[0]) + sorted.length;
    return {
      groups: Array.from({ length: last - below }, (_, member) => groupAt(below + 1 + member)),
      cut: (heightOf(groupAt(last)) + heightOf(groupAt(last + 1))) / 2,
    };
  });
  return {
    surface: surfaceCell(first, second, normal),
    normal,
    period,
    planesPerPeriod: planes.length,
    planeAt(index) {
      const periods = Math.floor(index / planes.length);
      const plane = defined(planes[index - periods * planes.length]);
      return { groups: plane.groups.map((group) => raised(group, periods)), cut: plane.cut + periods * period };
    },
  };
}
