/** The operations of a small primitive cell, for the usual case that the tolerance plays no part in finding them. */
import { defined } from '../errors.ts';
import { kindsOf } from './moments.ts';
import { reducedLattice } from './neighbours.ts';
import { type Operation, operate } from './operations.ts';
import type { Structure } from './structure.ts';
import {
  apply,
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
} from './vector.ts';

/** As multiples of the tolerance: every program accepts a misfit below `fits`, and none accepts one above `fails`. */
const MISFIT = { fits: 0.1, fails: 5 };
/** In atoms. The search takes up to their cube. */
const LARGEST_CELL = 100;

const SIGNS = [-1, 0, 1];
const STEPS = SIGNS.flatMap((x) => SIGNS.flatMap((y) => SIGNS.map((z): Vec3 => [x, y, z])));
const DIAGONALS = STEPS.filter((step) => step[2] === 1 && step.every(Boolean));

const offset = (difference: number) => difference - Math.round(difference);

/** Right-handed, shortest first. On these vectors, every rotation of the lattice has entries of -1, 0 and 1. */
function minkowskiReduced(lattice: Mat3): Mat3 {
  const rows = reducedLattice(lattice).sort((u, v) => norm(u) - norm(v));
  const shorter = DIAGONALS.map((step) => apply(step, rows)).find((each) => norm(each) < norm(rows[2]) - 1e-6);
  if (shorter) return minkowskiReduced([rows[0], rows[1], shorter]);
  return [rows[0], rows[1], scale(rows[2], Math.sign(determinant(rows)))];
}

/** The rotations that change no length or angle by more than `limit` Å, each with the most that it changes one. */
function latticeRotations(lattice: Mat3, limit: number): { rotation: Mat3; misfit: number }[] {
  const vectors = STEPS.map((step) => {
    const vector = apply(step, lattice);
    return { step, vector, length: norm(vector) };
  });
  const [a, b, c] = triple((i) => norm(lattice[i]));
  const [ab, ac, bc] = [dot(lattice[0], lattice[1]), dot(lattice[0], lattice[2]), dot(lattice[1], lattice[2])];
  const asLongAs = (axis: number) => vectors.filter(({ length }) => Math.abs(length - axis) < limit);
  const [ofB, ofC] = [asLongAs(b), asLongAs(c)];
  const found = [];
  for (const u of asLongAs(a)) {
    for (const v of ofB) {
      const shear = Math.abs(dot(u.vector, v.vector) - ab) / (a + b);
      if (shear >= limit) continue;
      for (const w of ofC) {
        const tilt = Math.max(
          Math.abs(dot(u.vector, w.vector) - ac) / (a + c),
          Math.abs(dot(v.vector, w.vector) - bc) / (b + c),
        );
        if (tilt >= limit) continue;
        const rotation: Mat3 = [u.step, v.step, w.step];
        const misfit = Math.max(shear, tilt, Math.abs(u.length - a), Math.abs(v.length - b), Math.abs(w.length - c));
        if (Math.abs(determinant(rotation)) === 1) found.push({ rotation, misfit });
      }
    }
  }
  return found;
}

/** In Å, from a point to the first of `others` that is nearer than `limit`. The innermost loop, so it makes no arrays. */
function missOf(point: Vec3, others: Vec3[], lattice: Mat3, limit: number): number {
  const a = lattice[0];
  const b = lattice[1];
  const c = lattice[2];
  for (const other of others) {
    const x = offset(point[0] - other[0]);
    const y = offset(point[1] - other[1]);
    const z = offset(point[2] - other[2]);
    const squared =
      (x * a[0] + y * b[0] + z * c[0]) ** 2 +
      (x * a[1] + y * b[1] + z * c[1]) ** 2 +
      (x * a[2] + y * b[2] + z * c[2]) ** 2;
    if (squared < limit * limit) return Math.sqrt(squared);
  }
  return limit;
}

/** In Å and up to `limit`, the furthest that the operation leaves an atom from one of its kind. */
function misfitOf(operation: Operation, groups: Vec3[][], lattice: Mat3, limit: number): number {
  let worst = 0;
  for (const group of groups) {
    for (const position of group) {
      worst = Math.max(worst, missOf(operate(operation, position), group, lattice, limit));
      if (worst >= limit) return limit;
    }
  }
  return worst;
}

/**
 * One operation for each rotation, on a reduced, right-handed basis. Nothing if the cell is large or not primitive, or if any
 * operation neither plainly fits nor plainly fails at `tolerance` Å.
 */
export function exactOperations({ lattice: given, sites }: Structure, tolerance: number): Operation[] | undefined {
  const lattice = minkowskiReduced(given);
  const limit = MISFIT.fails * tolerance;
  // Rounding finds the nearest image only in a cell that is much wider than the limit.
  if (sites.length > LARGEST_CELL || norm(lattice[0]) < 10 * limit) return undefined;
  const toReduced = multiply(given, inverse(lattice));
  const kinds = kindsOf(sites);
  const positions = sites.map((site) => apply(site.position, toReduced));
  const groups = [...Map.groupBy(positions, (_, atom) => kinds[atom]).values()].sort((a, b) => a.length - b.length);
  const rarest = defined(groups[0]);
  const operations: Operation[] = [];
  for (const { rotation, misfit: ofCell } of latticeRotations(lattice, limit)) {
    const turned = apply(defined(rarest[0]), rotation);
    for (const target of rarest) {
      const operation = { rotation, translation: subtract(target, turned) };
      const misfit = Math.max(ofCell, misfitOf(operation, groups, lattice, limit));
      if (misfit >= limit) continue;
      if (misfit >= MISFIT.fits * tolerance || operations.at(-1)?.rotation === rotation) return undefined;
      operations.push(operation);
    }
  }
  return operations;
}
