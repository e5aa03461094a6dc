import { defined } from '../errors.ts';
import { elementOf } from './elements.ts';
import { neighbourFinder, reducedLattice } from './neighbours.ts';
import type { Structure } from './structure.ts';
import { add, cross, dot, norm, subtract, type Vec3 } from './vector.ts';

/** Two atoms by index. They are the same when an atom meets its own periodic image. */
export interface Overlap {
  first: number;
  second: number;
  distance: number;
}

/** In Å, from the sum of two covalent radii. The shortest real bonds, as in uranyl or Cr₂, are 0.6 to 0.7 of it. */
const closestApproach = (radii: number) => Math.max(0.5, 0.55 * radii);

/** In Å, likewise. It spans the gaps of graphite and of solid helium, and is short of any useful vacuum. */
const furthestContact = (radii: number) => Math.min(6, radii + 3.2);

function radiiOf({ sites }: Structure) {
  const radii = sites.map((site) => elementOf(site.element).covalentRadius);
  return {
    largestSum: 2 * radii.reduce((a, b) => Math.max(a, b)),
    sumOf: (i: number, j: number) => defined(radii[i]) + defined(radii[j]),
  };
}

/** The first pair of atoms that are closer than any bond can be. */
export function findOverlap(structure: Structure): Overlap | undefined {
  const { largestSum, sumOf } = radiiOf(structure);
  // Checked first, because a very thin cell has too many images to list.
  const period = Math.min(...reducedLattice(structure.lattice).map(norm));
  if (period < closestApproach(sumOf(0, 0))) return { first: 0, second: 0, distance: period };
  const neighboursOf = neighbourFinder(structure, closestApproach(largestSum));
  for (const first of structure.sites.keys()) {
    const close = neighboursOf(first).find(({ index, distance }) => distance < closestApproach(sumOf(first, index)));
    if (close) return { first, second: close.index, distance: close.distance };
  }
  return undefined;
}

function isIndependent(vector: Vec3, [first, second]: Vec3[]): boolean {
  if (!first) return norm(vector) > 1e-3;
  return (second ? Math.abs(dot(vector, cross(first, second))) : norm(cross(vector, first))) > 1e-3;
}

/**
 * Whether no network of touching atoms extends in three dimensions. A network's dimension is the rank of the lattice
 * vectors by which it leads back to its own atoms: Larsen et al., Phys. Rev. Materials 3, 034003 (2019).
 */
export function hasVacuum(structure: Structure): boolean {
  const { largestSum, sumOf } = radiiOf(structure);
  const neighboursOf = neighbourFinder(structure, furthestContact(largestSum));
  const reached = new Map<number, Vec3>();
  for (const start of structure.sites.keys()) {
    if (reached.has(start)) continue;
    reached.set(start, [0, 0, 0]);
    const periods: Vec3[] = [];
    const queue = [start];
    for (const atom of queue) {
      for (const { index, vector, distance } of neighboursOf(atom)) {
        if (distance > furthestContact(sumOf(atom, index))) continue;
        const [here, before] = [add(defined(reached.get(atom)), vector), reached.get(index)];
        if (!before) {
          reached.set(index, here);
          queue.push(index);
        } else if (isIndependent(subtract(here, before), periods)) periods.push(subtract(here, before));
        if (periods.length === 3) return false;
      }
    }
  }
  return true;
}
