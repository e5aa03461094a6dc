/**
 * A space group's standard setting still leaves a choice of axes and origin, given by the group's normaliser
 * (International Tables A, ch. 3.5). Choosing by a fixed rule gives every description of a crystal the same cell.
 */
import { defined } from '../errors.ts';
import { compositionOf } from './formula.ts';
import { operationsOf } from './moyo.ts';
import { reducedLattice } from './neighbours.ts';
import { type Operation, operate, wrapped } from './operations.ts';
import type { Site, Structure } from './structure.ts';
import {
  add,
  apply,
  determinant,
  dot,
  inverse,
  type Mat3,
  multiply,
  norm,
  scale,
  subtract,
  triple,
  type Vec3,
} from './vector.ts';

const [P1, P622, P432] = [1, 177, 207];
const isHexagonal = (spaceGroup: number) => spaceGroup >= 143 && spaceGroup <= 194;

const rotationKey = (rotation: Mat3) => rotation.flat().map(Math.round).join();
const translationKey = (translation: Vec3) =>
  translation.reduce((key, entry) => key * 24 + (((Math.round(entry * 24) % 24) + 24) % 24), 0);

/** The axes along which the origin is free. In a standard setting they are cell axes. */
const polarAxes = (operations: Operation[]) =>
  triple((i) => operations.reduce((sum, { rotation }) => sum + rotation[i][i], 0) === operations.length);

/** Rotations of a monoclinic cell's coordinates onto the shortest vectors of its ac plane, with β obtuse. */
function monoclinicTurns(lattice: Mat3): Mat3[] {
  const [p, b, q] = reducedLattice(lattice);
  const vectors = [p, q, add(p, q), subtract(p, q)].flatMap((vector) => [vector, scale(vector, -1)]);
  return vectors
    .flatMap((a) => vectors.filter((c) => dot(a, c) < 1e-6).map((c): Mat3 => [a, b, c]))
    .flatMap(([a, , c]): Mat3[] => [
      [a, b, c],
      [a, scale(b, -1), c],
    ])
    .filter((cell) => Math.abs(determinant(cell) / determinant(lattice) - 1) < 1e-6)
    .map((cell) => multiply(lattice, inverse(cell)))
    .map((turn) => triple((i) => triple((j) => Math.round(turn[i][j]))));
}

/** The changes of axes worth trying. A triclinic cell comes Niggli-reduced, and so has no others. */
function candidateTurns(spaceGroup: number, lattice: Mat3): Mat3[] {
  if (spaceGroup >= 3 && spaceGroup <= 15) return monoclinicTurns(lattice);
  const group = spaceGroup <= 2 ? P1 : isHexagonal(spaceGroup) ? P622 : P432;
  return operationsOf(group).map((each) => each.rotation);
}

/** Changes of coordinates that map the group onto itself and keep handedness, less those that the group contains. */
function normaliserOf(spaceGroup: number, operations: Operation[], turns: Mat3[]): Operation[] {
  const translations = new Map<string, Set<number>>();
  for (const { rotation, translation } of operations) {
    const key = rotationKey(rotation);
    translations.set(key, (translations.get(key) ?? new Set<number>()).add(translationKey(translation)));
  }
  const steps = isHexagonal(spaceGroup) ? 6 : 4;
  const [xs, ys, zs] = triple((axis) =>
    Array.from({ length: polarAxes(operations)[axis] ? 1 : steps }, (_, step) => step / steps),
  );
  const shifts = xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));
  const covered = new Set<string>();
  return turns.flatMap((turn) => {
    if (covered.has(rotationKey(turn))) return [];
    for (const { rotation } of operations) covered.add(rotationKey(multiply(rotation, turn)));
    const back = inverse(turn);
    const turned = operations.map((each) => {
      const rotation = multiply(multiply(back, each.rotation), turn);
      return { rotation, translation: apply(each.translation, turn), allowed: translations.get(rotationKey(rotation)) };
    });
    const keepsGroup = (shift: Vec3) =>
      turned.every(({ rotation, translation, allowed }) =>
        allowed?.has(translationKey(add(translation, subtract(shift, apply(shift, rotation))))),
      );
    return shifts.filter(keepsGroup).map((translation) => ({ rotation: turn, translation }));
  });
}

function compareLists(a: number[], b: number[]): number {
  const index = a.findIndex((value, i) => Math.abs(value - defined(b[i])) > 1e-7);
  return index < 0 ? 0 : defined(a[index]) - defined(b[index]);
}

/** Groups sites by element in the order given, and sorts each group by position. */
export function sortedSites(sites: Site[], elements: string[]): Site[] {
  return sites.toSorted(
    (a, b) => elements.indexOf(a.element) - elements.indexOf(b.element) || compareLists(a.position, b.position),
  );
}

/** Among the equivalent standard cells, the one with the shortest axes, in rising order, and the smallest coordinates. */
export function inPreferredSetting(standard: Structure, spaceGroup: number, elements: string[]): Structure {
  const operations = operationsOf(spaceGroup);
  const polar = polarAxes(operations);
  const composition = compositionOf(standard);
  const [rarest] = elements.toSorted((a, b) => defined(composition[a]) - defined(composition[b]));

  // The bound keeps the search linear in large cells.
  const anchors = polar.includes(true) && standard.sites.length <= 1000 ? 32 : 1;

  let best: { structure: Structure; rank: number[] } | undefined;
  for (const change of normaliserOf(spaceGroup, operations, candidateTurns(spaceGroup, standard.lattice))) {
    const lattice = multiply(inverse(change.rotation), standard.lattice);
    const moved = standard.sites.map((site) => ({ ...site, position: operate(change, site.position) }));
    // Along a polar axis the origin goes on an atom.
    for (const anchor of moved.filter((site) => site.element === rarest).slice(0, anchors)) {
      const origin = triple((i) => (polar[i] ? anchor.position[i] : 0));
      const shifted = moved.map((site) => ({ ...site, position: wrapped(subtract(site.position, origin)) }));
      const sites = sortedSites(shifted, elements);
      const rank = [
        lattice.reduce((sum, axis) => sum + norm(axis), 0),
        ...lattice.map(norm),
        ...sites.flatMap((site) => site.position),
      ];
      if (!best || compareLists(rank, best.rank) < 0) best = { structure: { lattice, sites }, rank };
    }
  }
  return defined(best).structure;
}
