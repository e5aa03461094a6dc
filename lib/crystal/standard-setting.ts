/**
 * A space group's standard setting still leaves a choice of axes and origin, given by the group's normaliser
 * (International Tables A, ch. 3.5). Choosing by a fixed rule gives every description of a crystal the same cell.
 */
import { defined } from '../errors.ts';
import { compositionOf } from './formula.ts';
import { parametersOf } from './lattice.ts';
import { operationsOf } from './moyo.ts';
import { type Operation, operate, wrapped } from './operations.ts';
import type { Site, Structure } from './structure.ts';
import { add, apply, inverse, type Mat3, multiply, norm, subtract, triple, type Vec3 } from './vector.ts';

const [P432, P622] = [207, 177];
const isHexagonal = (spaceGroup: number) => spaceGroup >= 143 && spaceGroup <= 194;

const rotationKey = (rotation: Mat3) => rotation.flat().reduce((key, entry) => key * 5 + Math.round(entry) + 2, 0);
const translationKey = (translation: Vec3) =>
  translation.reduce((key, entry) => key * 24 + (((Math.round(entry * 24) % 24) + 24) % 24), 0);

/** The axes along which the origin is free. In a standard setting they are cell axes. */
const polarAxes = (operations: Operation[]) =>
  triple((i) => operations.reduce((sum, { rotation }) => sum + rotation[i][i], 0) === operations.length);

/** Changes of coordinates that map the group onto itself and keep handedness, less those that the group contains. */
function normaliserOf(spaceGroup: number, operations: Operation[]): Operation[] {
  const translations = new Map<number, Set<number>>();
  for (const { rotation, translation } of operations) {
    const key = rotationKey(rotation);
    translations.set(key, (translations.get(key) ?? new Set<number>()).add(translationKey(translation)));
  }
  const steps = isHexagonal(spaceGroup) ? 6 : 4;
  const [xs, ys, zs] = triple((axis) =>
    Array.from({ length: polarAxes(operations)[axis] ? 1 : steps }, (_, step) => step / steps),
  );
  const shifts = xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));
  const covered = new Set<number>();
  return operationsOf(isHexagonal(spaceGroup) ? P622 : P432).flatMap(({ rotation: turn }) => {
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

/** Among the equivalent standard cells, the one with the shortest axes first, and then the smallest coordinates. */
export function inPreferredSetting(standard: Structure, spaceGroup: number, elements: string[]): Structure {
  const operations = operationsOf(spaceGroup);
  const polar = polarAxes(operations);
  const angles = (lattice: Mat3) => Object.values(parametersOf(lattice)).slice(3);
  const composition = compositionOf(standard);
  const [rarest] = elements.toSorted((a, b) => defined(composition[a]) - defined(composition[b]));

  let best: { structure: Structure; rank: number[] } | undefined;
  for (const change of normaliserOf(spaceGroup, operations)) {
    const lattice = multiply(inverse(change.rotation), standard.lattice);
    if (compareLists(angles(lattice), angles(standard.lattice)) !== 0) continue;
    const moved = standard.sites.map((site) => ({ ...site, position: operate(change, site.position) }));
    // Along a polar axis the origin goes on an atom. The bound keeps the search linear in large cells.
    for (const anchor of moved.filter((site) => site.element === rarest).slice(0, polar.includes(true) ? 32 : 1)) {
      const origin = triple((i) => (polar[i] ? anchor.position[i] : 0));
      const shifted = moved.map((site) => ({ ...site, position: wrapped(subtract(site.position, origin)) }));
      const sites = sortedSites(shifted, elements);
      const rank = [...lattice.map(norm), ...sites.flatMap((site) => site.position)];
      if (!best || compareLists(rank, best.rank) < 0) best = { structure: { lattice, sites }, rank };
    }
  }
  return defined(best).structure;
}
