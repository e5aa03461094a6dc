import type { Structure } from './structure.ts';
import { determinant, scale, triple } from './vector.ts';

/** The same atoms in the same places, on right-handed axes: left-handed ones are reversed, with the coordinates. */
export function rightHanded(structure: Structure): Structure {
  const { lattice, sites } = structure;
  if (determinant(lattice) > 0) return structure;
  return {
    lattice: triple((i) => scale(lattice[i], -1)),
    sites: sites.map((site) => ({ ...site, position: triple((i) => Math.ceil(site.position[i]) - site.position[i]) })),
  };
}
