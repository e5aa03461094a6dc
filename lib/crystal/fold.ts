import { defined } from '../errors.ts';
import { compositionOf } from './formula.ts';
import { neighbourFinder } from './neighbours.ts';
import { nearestImage } from './operations.ts';
import type { Site, Structure } from './structure.ts';
import { add, apply, inverse, multiply, norm, scale, subtract, triple, type Vec3 } from './vector.ts';

/** The cell `copies` times smaller that has `step` / `copies` as a vector, if the atoms repeat by that. */
function foldedBy(structure: Structure, step: Vec3, copies: number, tolerance: number): Structure | undefined {
  const replaced = step.indexOf(1);
  if (replaced < 0) return undefined;
  const vectors = triple((i) => (i === replaced ? scale(step, 1 / copies) : triple((j) => Number(i === j))));
  const lattice = multiply(vectors, structure.lattice);
  const [toFolded, toFractional] = [inverse(vectors), inverse(lattice)];
  const stacked = structure.sites.map((site) => ({ ...site, position: apply(site.position, toFolded) }));
  const neighboursOf = neighbourFinder({ lattice, sites: stacked }, tolerance);
  const sites: Site[] = [];
  for (const [atom, { element, position }] of stacked.entries()) {
    const twins = neighboursOf(atom).filter(({ index }) => stacked[index]?.element === element);
    if (twins.length !== copies - 1) return undefined;
    if (twins.some(({ index }) => index < atom)) continue;
    const toMean = scale(twins.map(({ vector }) => vector).reduce(add), 1 / copies);
    sites.push({ element, position: add(position, apply(toMean, toFractional)) });
  }
  return { lattice, sites };
}

/** Folds a supercell back, one factor at a time, in linear time. moyo would take minutes over a thousand atoms. */
export function foldSupercell(structure: Structure, tolerance: number): Structure {
  const composition = compositionOf(structure);
  const fewest = Math.min(...Object.values(composition));
  const rarest = Object.keys(composition).find((element) => composition[element] === fewest);
  const [first, ...others] = structure.sites.filter((site) => site.element === rarest);
  for (let copies = 2; copies <= fewest; copies += 1) {
    if (Object.values(composition).some((count) => count % copies !== 0)) continue;
    for (const other of others) {
      const shift = subtract(other.position, defined(first).position);
      const step = triple((i) => ((Math.round(shift[i] * copies) % copies) + copies) % copies);
      const miss = apply(nearestImage(subtract(shift, scale(step, 1 / copies))), structure.lattice);
      const folded = norm(miss) < tolerance && foldedBy(structure, step, copies, tolerance);
      if (folded) return foldSupercell(folded, tolerance);
    }
  }
  return structure;
}
