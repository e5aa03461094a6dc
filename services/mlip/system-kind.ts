import { hasVacuum } from '#lib/crystal/contacts.ts';
import { elementOf } from '#lib/crystal/elements.ts';
import { reciprocal } from '#lib/crystal/lattice.ts';
import { neighbourFinder, reducedLattice } from '#lib/crystal/neighbours.ts';
import { type Structure, volumePerAtom } from '#lib/crystal/structure.ts';
import { apply, dot, norm } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';

export type SystemKind = 'bulk' | 'framework' | 'metal-surface' | 'other-surface' | 'molecule';

const NON_METALS = new Set('H He B C N O F Ne Si P S Cl Ar Ge As Se Br Kr Sb Te I Xe At Rn'.split(' '));
const isMetal = (element: string) => !NON_METALS.has(element);

/** In Å: wider than the spacing of atomic planes within a slab, and narrower than the least that counts as vacuum. */
const EMPTY_LAYER = 3.7;
/** In Å³. Dense organic salts have about 11, and frameworks as tight as ZIF-8 about 18. */
const POROUS_VOLUME_PER_ATOM = 14;
/** Of the sum of two covalent radii. */
const BOND_TOLERANCE = 1.25;

function isEnclosedByVacuum({ lattice, sites }: Structure): boolean {
  return reciprocal(reducedLattice(lattice)).every((normal) => {
    const period = (2 * Math.PI) / norm(normal);
    const heights = sites
      .map(({ position }) => dot(apply(position, lattice), normal) / norm(normal))
      .map((height) => height - period * Math.floor(height / period))
      .sort((a, b) => a - b);
    return heights.some((height, i) => (heights[i + 1] ?? defined(heights[0]) + period) - height > EMPTY_LAYER);
  });
}

/** Whether a metal binds an organic linker, M-(O,N)-C-(C,H), which carbonates, cyanides and carbides lack. */
function hasLinker(structure: Structure): boolean {
  const elements = structure.sites.map(({ element }) => element);
  if (!elements.includes('C')) return false;
  const radii = elements.map((element) => elementOf(element).covalentRadius);
  const neighboursOf = neighbourFinder(structure, 3.5);
  const bonded = (atom: number, ...wanted: string[]) =>
    neighboursOf(atom)
      .filter(({ index, distance }) => distance < BOND_TOLERANCE * (defined(radii[atom]) + defined(radii[index])))
      .map(({ index }) => index)
      .filter((index) => wanted.includes(defined(elements[index])));
  const bindsLinker = (metal: number) =>
    bonded(metal, 'O', 'N').some((donor) => bonded(donor, 'C').some((carbon) => bonded(carbon, 'C', 'H').length > 0));
  return elements.some((element, atom) => isMetal(element) && bindsLinker(atom));
}

export function kindOf(structure: Structure): SystemKind {
  if (!hasVacuum(structure))
    return volumePerAtom(structure) > POROUS_VOLUME_PER_ATOM && hasLinker(structure) ? 'framework' : 'bulk';
  if (isEnclosedByVacuum(structure)) return 'molecule';
  return structure.sites.some(({ element }) => isMetal(element)) ? 'metal-surface' : 'other-surface';
}
