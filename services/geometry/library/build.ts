import { latticeFrom } from '#lib/crystal/lattice.ts';
import { operationsOf } from '#lib/crystal/moyo.ts';
import { orbitOf, parseFraction } from '#lib/crystal/operations.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { SYMMETRY_TOLERANCE } from '#lib/crystal/symmetry.ts';
import { Vec3 } from '#lib/crystal/vector.ts';
import type { LibraryEntry } from './entries.ts';

/** The conventional cell of an entry. */
export function buildEntry({ spaceGroup, cell, sites }: LibraryEntry): Structure {
  const numbers = cell.split(' ').map(Number);
  const [[a, b, c], [alpha, beta, gamma]] = [Vec3.parse(numbers.slice(0, 3)), Vec3.parse(numbers.slice(3))];
  const lattice = latticeFrom({ a, b, c, alpha, beta, gamma });
  const operations = operationsOf(spaceGroup);
  return {
    lattice,
    sites: sites.flatMap((site) => {
      const [element = '', ...coordinates] = site.split(' ');
      const orbit = orbitOf(Vec3.parse(coordinates.map(parseFraction)), operations, lattice, SYMMETRY_TOLERANCE);
      return orbit.map((position) => ({ element, position }));
    }),
  };
}
