import { elementOf } from '#lib/crystal/elements.ts';
import { type Neighbour, neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { add, apply, norm, scale, subtract, type Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';

/** Atoms that a cut must not part: a molecule, a polyatomic ion, or one atom. Cartesian, in Å. */
export interface Group {
  centre: Vec3;
  members: { atom: number; offset: Vec3 }[];
}

const NON_METALS = new Set('H B C N O F Si P S Cl As Se Br Te I'.split(' '));
/** Metals that form ions such as WO₄²⁻ and UO₂²⁺, whose bonds to oxygen are shorter than those of their oxides. */
const OXO_METALS = new Set('V Cr Mn Mo Tc W Re U'.split(' '));
const LONGEST_OXO_BOND = 1.85;
/** In Å. */
const REACH = 5.5;

function isCovalent(first: string, second: string, distance: number): boolean {
  if (NON_METALS.has(first) && NON_METALS.has(second)) {
    return distance < 1.2 * (elementOf(first).covalentRadius + elementOf(second).covalentRadius);
  }
  const pair = [first, second];
  return pair.includes('O') && pair.some((element) => OXO_METALS.has(element)) && distance < LONGEST_OXO_BOND;
}

/** The finite covalent clusters. An endless network has to be cut somewhere, so each of its atoms stands alone. */
export function groupsOf(structure: Structure): Group[] {
  const neighboursOf = neighbourFinder(structure, 3.4);
  const siteAt = (atom: number) => defined(structure.sites[atom]);
  const places = new Map<number, Vec3>();
  return structure.sites.flatMap((site, start) => {
    if (places.has(start)) return [];
    places.set(start, apply(site.position, structure.lattice));
    const cluster = [start];
    let isEndless = false;
    for (const atom of cluster) {
      for (const { index, vector, distance } of neighboursOf(atom)) {
        if (!isCovalent(siteAt(atom).element, siteAt(index).element, distance)) continue;
        const [place, before] = [add(defined(places.get(atom)), vector), places.get(index)];
        if (before) isEndless ||= norm(subtract(place, before)) > 1e-3;
        else {
          places.set(index, place);
          cluster.push(index);
        }
      }
    }
    return (isEndless ? cluster.map((atom) => [atom]) : [cluster]).map((atoms) => {
      const centre = scale(atoms.map((atom) => defined(places.get(atom))).reduce(add), 1 / atoms.length);
      return { centre, members: atoms.map((atom) => ({ atom, offset: subtract(defined(places.get(atom)), centre) })) };
    });
  });
}

/** For each atom, its bonds of any kind: the pairs in which one is in the other's first shell. */
export function bondsOf(structure: Structure): Neighbour[][] {
  const neighboursOf = neighbourFinder(structure, REACH);
  const neighbours = structure.sites.map((_, atom) => neighboursOf(atom));
  const nearest = neighbours.map((list) => Math.min(...list.map(({ distance }) => distance)));
  return neighbours.map((list, atom) =>
    list.filter(({ index, distance }) => distance < 1.12 * Math.max(defined(nearest[atom]), defined(nearest[index]))),
  );
}
