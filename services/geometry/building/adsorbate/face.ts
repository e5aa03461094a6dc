import { hasVacuum } from '#lib/crystal/contacts.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { type Axis, apply, cross, dot, norm, scale, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';

/** In Å: the empty stretch that counts as vacuum, the buckling of one plane, and the depth of the face. */
const [VACUUM, BUCKLING, DEPTH] = [5, 0.5, 2.5];
/** An atom is covered by another within 62° of its normal, as the second plane of fcc (110) is and that of Si (111) is not. */
const COVERING = Math.cos((62 * Math.PI) / 180);

/** The side of a slab toward which c points. */
export interface Face {
  normal: Vec3;
  /** Cartesian, of every atom, with the slab in one piece. */
  places: Vec3[];
  /** The atoms that a molecule can reach. */
  exposed: number[];
  /** How many atoms the top plane has. */
  topAtoms: number;
  /** In Å, along the normal. */
  top: number;
  vacuum: number;
}

/** The widest empty stretch along a cell vector, in Å, and the fractional coordinate of its middle. */
function widestGap({ lattice, sites }: Structure, axis: Axis): { width: number; middle: number } {
  const normal = cross(defined(lattice[(axis + 1) % 3]), defined(lattice[(axis + 2) % 3]));
  const height = Math.abs(dot(lattice[axis], normal)) / norm(normal);
  const levels = sites.map(({ position }) => position[axis] - Math.floor(position[axis])).sort((a, b) => a - b);
  return levels
    .map((level, index) => {
      const next = levels[index + 1] ?? defined(levels[0]) + 1;
      return { width: (next - level) * height, middle: (level + next) / 2 };
    })
    .reduce((widest, gap) => (gap.width > widest.width ? gap : widest));
}

export function topFace(slab: Structure): Face {
  if (!hasVacuum(slab)) {
    throw new Rejection(
      'This is a bulk crystal, with no surface to adsorb on. Cut a slab first, such as the (111) facet.',
    );
  }
  const [alongA, alongB, { width: vacuum, middle }] = triple((axis) => widestGap(slab, axis));
  if (vacuum < VACUUM || Math.max(alongA.width, alongB.width) > VACUUM) {
    throw new Rejection(
      'Adsorption needs a slab that extends along a and b, with vacuum along c. Cut one from a bulk crystal.',
    );
  }
  const [a, b, c] = slab.lattice;
  const normal = scale(cross(a, b), Math.sign(dot(cross(a, b), c)) / norm(cross(a, b)));
  const places = slab.sites.map(({ position: [x, y, z] }) =>
    apply([x, y, z - Math.floor(z - middle) - 1], slab.lattice),
  );
  const heights = places.map((place) => dot(place, normal));
  const top = heights.reduce((highest, height) => Math.max(highest, height));
  const neighboursOf = neighbourFinder(slab, VACUUM);
  const isCovered = (atom: number) =>
    neighboursOf(atom).some(({ vector, distance }) => dot(vector, normal) > COVERING * distance);
  const exposed = [...heights.keys()].filter((atom) => defined(heights[atom]) > top - DEPTH && !isCovered(atom));
  return { normal, places, exposed, topAtoms: heights.filter((height) => height > top - BUCKLING).length, top, vacuum };
}
