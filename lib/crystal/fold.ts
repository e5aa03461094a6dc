import { defined } from '../errors.ts';
import { kindsOf } from './moments.ts';
import { neighbourFinder } from './neighbours.ts';
import { nearestImage } from './operations.ts';
import type { Site, Structure } from './structure.ts';
import { add, apply, inverse, multiply, norm, scale, subtract, triple, type Vec3 } from './vector.ts';

/** The cell `copies` times smaller that has `step` / `copies` as a vector, if the atoms repeat by that. */
function foldedBy(
  structure: Structure,
  kinds: number[],
  step: Vec3,
  copies: number,
  tolerance: number,
): Structure | undefined {
  const replaced = step.indexOf(1);
  const vectors = triple((i) => (i === replaced ? scale(step, 1 / copies) : triple((j) => Number(i === j))));
  const lattice = multiply(vectors, structure.lattice);
  const [toFolded, toFractional] = [inverse(vectors), inverse(lattice)];
  const stacked = structure.sites.map((site) => ({ ...site, position: apply(site.position, toFolded) }));
  const neighboursOf = neighbourFinder({ lattice, sites: stacked }, tolerance);
  const sites: Site[] = [];
  for (const [atom, site] of stacked.entries()) {
    const twins = neighboursOf(atom).filter(({ index }) => kinds[index] === kinds[atom]);
    if (twins.length !== copies - 1) return undefined;
    if (twins.some(({ index }) => index < atom)) continue;
    const toMean = scale(twins.map(({ vector }) => vector).reduce(add), 1 / copies);
    sites.push({ ...site, position: add(site.position, apply(toMean, toFractional)) });
  }
  return { lattice, sites };
}

const isPrime = (number: number) =>
  Array.from({ length: Math.sqrt(number) - 1 }, (_, i) => i + 2).every((factor) => number % factor);

/** Folds a supercell back, one factor at a time, in linear time. moyo would take minutes over a thousand atoms. */
export function foldSupercell(structure: Structure, tolerance: number): Structure {
  const kinds = kindsOf(structure.sites);
  const groups = [...Map.groupBy(structure.sites, (_, atom) => kinds[atom]).values()];
  const [first, ...others] = groups.reduce((rarest, group) => (group.length < rarest.length ? group : rarest));
  for (let copies = 2; copies <= others.length + 1; copies += 1) {
    if (groups.some((group) => group.length % copies !== 0) || !isPrime(copies)) continue;
    for (const other of others) {
      const shift = subtract(other.position, defined(first).position);
      const step = triple((i) => ((Math.round(shift[i] * copies) % copies) + copies) % copies);
      const miss = apply(nearestImage(subtract(shift, scale(step, 1 / copies))), structure.lattice);
      // Multiples of a step give the same cell, and one of them starts with 1.
      if (norm(miss) >= tolerance || step.find(Boolean) !== 1) continue;
      const folded = foldedBy(structure, kinds, step, copies, tolerance);
      if (folded) return foldSupercell(folded, tolerance);
    }
  }
  return structure;
}
