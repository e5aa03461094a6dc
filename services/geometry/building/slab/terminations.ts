import { type Composition, compositionOf, reduced } from '#lib/crystal/formula.ts';
import type { Neighbour } from '#lib/crystal/neighbours.ts';
import type { Operation } from '#lib/crystal/operations.ts';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { apply, dot, type Mat3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Group } from './groups.ts';
import type { Stacking } from './stacking.ts';

/** A crystal, ready to be cut. */
export interface Bulk {
  /** The axes that Miller indices refer to. */
  axes: Mat3;
  cell: Structure;
  /** Cartesian. */
  operations: Operation[];
  groups: Group[];
  bonds: Neighbour[][];
}

export interface Termination {
  /** The index of the top plane. */
  top: number;
  composition: Composition;
  /** How many bonds of each kind the cut above that plane breaks, in one surface cell. */
  broken: Map<string, number>;
}

/** In Å. */
const HEIGHT_TOLERANCE = 0.005;

/** Whether the crystal's symmetry takes one cut to another, keeping the normal (1) or reversing it (-1). */
export function relates(
  { operations }: Bulk,
  { normal, period }: Stacking,
  from: number,
  to: number,
  sense: 1 | -1,
): boolean {
  return operations.some(({ rotation, translation }) => {
    const miss = (sense * from + dot(translation, normal) - to) / period;
    const keepsPlane = sense * dot(apply(normal, rotation), normal) > 1 - 1e-5;
    return keepsPlane && Math.abs(miss - Math.round(miss)) * period < HEIGHT_TOLERANCE;
  });
}

export function compositionIn({ cell }: Bulk, groups: Group[]): Composition {
  const order = elementsOf(cell);
  const sites = groups.flatMap(({ members }) => members.map(({ atom }) => defined(cell.sites[atom])));
  return compositionOf({ ...cell, sites: sites.sort((a, b) => order.indexOf(a.element) - order.indexOf(b.element)) });
}

/** Each bond once, with the heights of the centres of the groups that it joins. */
function risingBonds({ cell, groups, bonds }: Bulk, { normal }: Stacking) {
  const offsets = new Map(
    groups.flatMap(({ members }) => members.map(({ atom, offset }) => [atom, dot(offset, normal)])),
  );
  return groups.flatMap(({ centre, members }) =>
    members.flatMap(({ atom, offset }) =>
      defined(bonds[atom]).flatMap(({ index, vector }) => {
        const from = dot(centre, normal);
        const to = from + dot(offset, normal) + dot(vector, normal) - defined(offsets.get(index));
        const kind = [atom, index]
          .map((each) => defined(cell.sites[each]).element)
          .sort()
          .join('-');
        return to > from ? [{ from, to, kind }] : [];
      }),
    ),
  );
}

/** The distinct top faces, those that break the fewest bonds first. */
export function terminationsOf(bulk: Bulk, stacking: Stacking): Termination[] {
  const bonds = risingBonds(bulk, stacking);
  const distinct: (Termination & { cut: number })[] = [];
  for (let top = 0; top < stacking.planesPerPeriod; top++) {
    const { cut, groups } = stacking.planeAt(top);
    if (distinct.some((other) => relates(bulk, stacking, other.cut, cut, 1))) continue;
    const cutsBelow = (height: number) => Math.floor((height - cut) / stacking.period);
    const broken = new Map<string, number>();
    for (const { from, to, kind } of bonds) {
      const crossings = cutsBelow(to) - cutsBelow(from);
      if (crossings > 0) broken.set(kind, (broken.get(kind) ?? 0) + crossings);
    }
    distinct.push({ top, cut, composition: reduced(compositionIn(bulk, groups)), broken });
  }
  const total = ({ broken }: Termination) => broken.values().reduce((sum, count) => sum + count, 0);
  const symbols = ({ composition }: Termination) => Object.keys(composition).sort().join();
  return distinct.sort((a, b) => total(a) - total(b) || symbols(a).localeCompare(symbols(b), 'en'));
}
