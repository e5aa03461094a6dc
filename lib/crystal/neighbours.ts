import { defined } from '../errors.ts';
import { reciprocal } from './lattice.ts';
import { wrapped } from './operations.ts';
import type { Structure } from './structure.ts';
import { type Axis, apply, dot, inverse, type Mat3, norm, scale, subtract, triple, type Vec3 } from './vector.ts';

export interface Neighbour {
  index: number;
  /** From the central atom to this image of the neighbour, in Å. */
  vector: Vec3;
  distance: number;
}

const AXES: Axis[] = [0, 1, 2];
/** Along each axis, so that the number of a bin stays an exact integer. */
const MAX_BINS = 4096;

/** The same lattice on short, nearly orthogonal vectors, by Lagrange-Gauss steps on each pair. */
export function reducedLattice(lattice: Mat3): Mat3 {
  const rows = triple((i) => lattice[i]);
  for (let shortened = true; shortened; ) {
    shortened = false;
    for (const i of AXES) {
      for (const j of AXES) {
        const overlap = dot(rows[i], rows[j]) / dot(rows[j], rows[j]);
        if (i === j || !(Math.abs(overlap) > 0.500001)) continue;
        rows[i] = subtract(rows[i], scale(rows[j], Math.round(overlap)));
        shortened = true;
      }
    }
  }
  return rows;
}

/** Lists an atom's neighbours within `cutoff` Å, periodic images included, from a grid of bins: linear in all. */
export function neighbourFinder(structure: Structure, cutoff: number): (atom: number) => Neighbour[] {
  const lattice = reducedLattice(structure.lattice);
  const toReduced = inverse(lattice);
  const positions = structure.sites.map((site) => wrapped(apply(apply(site.position, structure.lattice), toReduced)));
  const heights = triple((i) => (2 * Math.PI) / norm(reciprocal(lattice)[i]));
  const counts = triple((i) => Math.min(MAX_BINS, Math.max(1, Math.floor(heights[i] / cutoff))));
  const reach = triple((i) => Math.ceil((cutoff * counts[i]) / heights[i]));
  const binOf = (position: Vec3) => triple((i) => Math.floor(position[i] * counts[i]));
  const keyOf = ([x, y, z]: Vec3) => (x * counts[1] + y) * counts[2] + z;
  const bins = Map.groupBy(positions.entries(), ([, position]) => keyOf(binOf(position)));

  const [xs, ys, zs] = triple((i) => Array.from({ length: 2 * reach[i] + 1 }, (_, step) => step - reach[i]));
  const steps = xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));

  return (atom) => {
    const centre = defined(positions[atom]);
    const home = binOf(centre);
    const found: Neighbour[] = [];
    for (const step of steps) {
      const image = triple((i) => Math.floor((home[i] + step[i]) / counts[i]));
      const origin = subtract(centre, image);
      for (const [index, position] of bins.get(keyOf(triple((i) => home[i] + step[i] - image[i] * counts[i]))) ?? []) {
        const vector = apply(subtract(position, origin), lattice);
        const distance = norm(vector);
        if (distance < cutoff && (index !== atom || image.some(Boolean))) found.push({ index, vector, distance });
      }
    }
    return found;
  };
}
