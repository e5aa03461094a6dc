import { elementOf } from './elements.ts';
import { volumeOf } from './lattice.ts';
import { neighbourFinder } from './neighbours.ts';
import { type Structure, volumePerAtom } from './structure.ts';

const GRAMS_PER_CM3_PER_DALTON_PER_CUBIC_ANGSTROM = 1.6605390666;

/** In g/cm³. */
export function densityOf({ lattice, sites }: Structure): number {
  const mass = sites.reduce((sum, { element }) => sum + elementOf(element).mass, 0);
  return (mass / volumeOf(lattice)) * GRAMS_PER_CM3_PER_DALTON_PER_CUBIC_ANGSTROM;
}

/** The closest two atoms, with their distance in Å. */
export function shortestBond(structure: Structure): { between: string; length: number } {
  // No arrangement keeps atoms further apart than close packing does, which is 1.123 times this cube root.
  const neighboursOf = neighbourFinder(structure, 1.13 * Math.cbrt(volumePerAtom(structure)));
  const bonds = structure.sites.flatMap(({ element }, atom) =>
    neighboursOf(atom).map(({ index, distance }) => ({
      between: `${element}-${structure.sites[index]?.element}`,
      length: distance,
    })),
  );
  return bonds.reduce((shortest, bond) => (bond.length < shortest.length - 1e-9 ? bond : shortest));
}
