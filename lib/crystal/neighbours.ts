import { defined } from '../errors.ts';
import { reciprocal } from './lattice.ts';
import { wrapped } from './operations.ts';
import type { Structure } from './structure.ts';
import { type Axis, add, apply, dot, inverse, type Mat3, norm, scale, subtract, triple, type Vec3 } from './vector.ts';

export interface Neighbour {
  index: number;
  /** From the central atom to this image of the neighbour, in Å. */
  vector: Vec3;
  distance: number;
}

const AXES: Axis[] = [0, 1, 2];
/** Along each axis, so that the number of a bin stays an exact integer. */
const MAX_BINS = 4096;
/** In Å. A bin this wide seldom holds two atoms, and a search with a tiny cutoff seldom leaves it. */
const NARROWEST_BIN = 0.5;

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
  const normals = reciprocal(lattice);
  const heights = triple((i) => (2 * Math.PI) / norm(normals[i]));
  const width = Math.max(cutoff, NARROWEST_BIN);
  const counts = triple((i) => Math.min(MAX_BINS, Math.max(1, Math.floor(heights[i] / width))));
  const reach = triple((i) => cutoff / heights[i]);
  const binOf = (position: Vec3): Vec3 => [
    Math.floor(position[0] * counts[0]),
    Math.floor(position[1] * counts[1]),
    Math.floor(position[2] * counts[2]),
  ];
  const keyOf = (bin: Vec3) => (bin[0] * counts[1] + bin[1]) * counts[2] + bin[2];
  const bins = Map.groupBy(positions.keys(), (atom) => keyOf(binOf(defined(positions[atom]))));

  return (atom) => {
    const centre = defined(positions[atom]);
    const low = binOf(subtract(centre, reach));
    const high = binOf(add(centre, reach));
    const found: Neighbour[] = [];
    for (let x = low[0]; x <= high[0]; x += 1) {
      for (let y = low[1]; y <= high[1]; y += 1) {
        for (let z = low[2]; z <= high[2]; z += 1) {
          const image: Vec3 = [Math.floor(x / counts[0]), Math.floor(y / counts[1]), Math.floor(z / counts[2])];
          const bin = bins.get(keyOf([x - image[0] * counts[0], y - image[1] * counts[1], z - image[2] * counts[2]]));
          if (!bin) continue;
          const origin = subtract(centre, image);
          for (const index of bin) {
            const vector = apply(subtract(defined(positions[index]), origin), lattice);
            const distance = norm(vector);
            if (distance < cutoff && (index !== atom || image.some(Boolean))) found.push({ index, vector, distance });
          }
        }
      }
    }
    return found;
  };
}
