import { wrapped } from './operations.ts';
import type { Structure } from './structure.ts';
import { add, apply, inverse, type Mat3, multiply, scale, subtract, triple, type Vec3 } from './vector.ts';

export const diagonal = (entries: Vec3): Mat3 => triple((i) => triple((j) => (i === j ? entries[i] : 0)));

/** One lattice point for each cell in the supercell: the box spanned by the diagonal of the matrix's Hermite form. */
function latticePoints(matrix: Mat3): Vec3[] {
  const rows = triple((i) => matrix[i]);
  // biome-ignore format: pairs of a pivot and a row below it
  for (const [pivot, row] of [[0, 1], [0, 2], [1, 2]] as const) {
    while (rows[row][pivot] !== 0) {
      const times = Math.trunc(rows[pivot][pivot] / rows[row][pivot]);
      [rows[pivot], rows[row]] = [rows[row], subtract(rows[pivot], scale(rows[row], times))];
    }
  }
  const [xs, ys, zs] = triple((i) => Array.from({ length: Math.abs(rows[i][i]) }, (_, step) => step));
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));
}

/** The cell whose vectors are the rows of a whole-numbered `matrix`. The copies of each atom follow one another. */
export function supercellOf({ lattice, sites }: Structure, matrix: Mat3): Structure {
  const [points, toSupercell] = [latticePoints(matrix), inverse(matrix)];
  return {
    lattice: multiply(matrix, lattice),
    sites: sites.flatMap((site) =>
      points.map((point) => ({ ...site, position: wrapped(apply(add(site.position, point), toSupercell)) })),
    ),
  };
}
