/**
 * A symmetry search tries to map one atom of the rarest kind onto each of the others, and moves every atom for each
 * try. In a large cell without a rare kind that is quadratic, so a rare set of equivalent atoms is found first.
 */
import { defined } from '../errors.ts';
import { reciprocal } from './lattice.ts';
import { neighbourFinder } from './neighbours.ts';
import { type Structure, volumePerAtom } from './structure.ts';
import { apply, type Mat3, norm, subtract, triple, type Vec3 } from './vector.ts';

/** No orbit in a primitive cell is larger. */
export const LARGEST_ORBIT = 48;
/** How many positions may be looked up, for each atom, before the search is given up. */
const BUDGET = 300;

/** A smooth measure of how crowded each atom is, and the most that it can change per Å that its bonds change. */
function crowdingOf(structure: Structure, kinds: number[]): { value: number; slope: number }[] {
  const reach = 1.5 * Math.cbrt(volumePerAtom(structure));
  const neighboursOf = neighbourFinder(structure, reach);
  return structure.sites.map((_, atom) => {
    const sum = { value: 0, slope: 0 };
    for (const { index, distance } of neighboursOf(atom)) {
      const weight = 1 + 1 / defined(kinds[index]);
      sum.value += weight * (1 - distance / reach) ** 2;
      sum.slope += (2 * weight * (1 - distance / reach)) / reach;
    }
    return sum;
  });
}

/** Atoms by how far their crowding is from the median of their kind, furthest first. */
function oddestFirst(values: number[], kinds: number[]): number[] {
  const byKind = Map.groupBy(values, (_, atom) => kinds[atom]);
  const medians = new Map([...byKind].map(([kind, all]) => [kind, all.sort((a, b) => a - b)[all.length >> 1]]));
  const oddness = values.map((value, atom) => Math.abs(value - defined(medians.get(kinds[atom]))));
  return [...values.keys()].sort((a, b) => defined(oddness[b]) - defined(oddness[a]));
}

/** Finds the atom within `tolerance` Å of a point in one look-up, as each is filed under every bin that it reaches. */
function atomLocator({ lattice, sites }: Structure, tolerance: number): (point: Vec3) => number | undefined {
  const margins = triple((i) => (tolerance * norm(reciprocal(lattice)[i])) / (2 * Math.PI));
  const counts = triple((i) => Math.max(1, Math.min(1000, Math.floor(0.1 / margins[i]))));
  const binAlong = (value: number, count: number) => Math.floor((value - Math.floor(value)) * count) % count;
  const keyOf = (x: number, y: number, z: number) =>
    (binAlong(x, counts[0]) * counts[1] + binAlong(y, counts[1])) * counts[2] + binAlong(z, counts[2]);
  const bins = new Map<number, number[]>();
  for (const [atom, { position }] of sites.entries()) {
    const [xs, ys, zs] = triple((i) => [position[i] - margins[i], position[i] + margins[i]]);
    for (const key of new Set(xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => keyOf(x, y, z))))))
      bins.set(key, [...(bins.get(key) ?? []), atom]);
  }
  return (point) =>
    bins.get(keyOf(point[0], point[1], point[2]))?.find((atom) => {
      const [x, y, z] = subtract(point, defined(sites[atom]).position);
      return norm(apply([x - Math.round(x), y - Math.round(y), z - Math.round(z)], lattice)) < tolerance;
    });
}

/** The atoms equivalent to the most unusual one in a primitive cell. `rotations` are those of its lattice. */
export function landmarkOrbit(
  structure: Structure,
  kinds: number[],
  rotations: Mat3[],
  tolerance: number,
): Set<number> {
  const crowding = crowdingOf(structure, kinds);
  const order = oddestFirst(
    crowding.map(({ value }) => value),
    kinds,
  );
  const landmark = defined(order[0]);
  const positionOf = (atom: number) => defined(structure.sites[atom]).position;
  const offsets = order.map((atom) => subtract(positionOf(atom), positionOf(landmark)));

  function orbitWithin(slack: number): Set<number> | undefined {
    const atomAt = atomLocator(structure, slack);
    let lookUps = 0;
    function isAlike(atom: number, other: number | undefined): boolean {
      if (other === undefined || kinds[atom] !== kinds[other]) return false;
      const [a, b] = [defined(crowding[atom]), defined(crowding[other])];
      return Math.abs(a.value - b.value) <= slack * Math.max(a.slope, b.slope);
    }
    // Odd atoms come first, so a wrong operation fails within a few.
    const isSymmetry = (rotation: Mat3, [x, y, z]: Vec3) =>
      order.every((atom, i) => {
        if (i === 0) return true;
        lookUps += 1;
        const turned = apply(defined(offsets[i]), rotation);
        return isAlike(atom, atomAt([turned[0] + x, turned[1] + y, turned[2] + z]));
      });
    const orbit = new Set([landmark]);
    for (const atom of order.slice(1)) {
      if (isAlike(landmark, atom) && rotations.some((rotation) => isSymmetry(rotation, positionOf(atom))))
        orbit.add(atom);
      if (orbit.size > LARGEST_ORBIT || lookUps > BUDGET * order.length) return undefined;
    }
    return orbit;
  }

  // The landmark may itself be off by the tolerance. Noise of just that size gives no group, until it is tightened.
  for (const factor of [2, 1, 0.5, 0.1]) {
    const orbit = orbitWithin(factor * tolerance);
    if (orbit) return orbit;
  }
  return new Set();
}
