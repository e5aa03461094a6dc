import { gcd } from './integers.ts';
/** Names a space group by properties of its operations that no choice of right-handed primitive cell or origin changes. */
import { primitiveOperationsOf } from './moyo.ts';
import type { Operation } from './operations.ts';
import { add, apply, determinant, dot, type Mat3, trace, transpose, type Vec3 } from './vector.ts';

const commonFactor = (vector: Vec3, number: number) => gcd(gcd(gcd(number, vector[0]), vector[1]), vector[2]);

/** The whole vectors modulo `n`. */
const residues = (n: number) =>
  Array.from({ length: n ** 3 }, (_, i): Vec3 => [i % n, Math.floor(i / n) % n, Math.floor(i / n ** 2)]);
const [HALVES, THIRDS] = [residues(2), residues(3)];
/** The order of a proper rotation, by its trace plus one. */
const ORDERS = [2, 3, 4, 6];

/** The sum of e × eW over the basis. Its product with a shift along the axis is positive for a right-handed screw. */
const axisOf = (w: Mat3): Vec3 => [w[1][2] - w[2][1], w[2][0] - w[0][2], w[0][1] - w[1][0]];

/** Its kind of rotation, whether the lattice is centred about its axis or plane, and how far it screws or glides. */
function signatureOfOperation({ rotation, translation }: Operation): number {
  const hand = determinant(rotation);
  const kind = 4 * hand + trace(rotation);
  const order = ORDERS[hand * trace(rotation) + 1];
  // The identity and the rotoinversions, mirrors apart, always have a fixed point.
  if (!order || (hand < 0 && order > 2)) return 100 * kind;
  // Done `order` times, x → xW + w is a shift by the lattice vector wN, where N = 1 + W + W² + ...
  const timesN = (vector: Vec3) => {
    let sum = vector;
    for (let power = 1; power < order; power += 1) sum = add(vector, apply(sum, rotation));
    return sum;
  };
  const centring = commonFactor(
    timesN([1, 0, 0]),
    commonFactor(timesN([0, 1, 0]), commonFactor(timesN([0, 0, 1]), order)),
  );
  // A lattice vector t added to w adds tN. Along an axis that is any multiple of `centring`; in a centred plane it is not.
  const shift = timesN(translation);
  const whole: Vec3 = [Math.round(shift[0]), Math.round(shift[1]), Math.round(shift[2])];
  if (hand < 0 && centring === 1)
    return 100 * kind + 10 + Number(HALVES.some((step) => commonFactor(add(whole, timesN(step)), 2) === 2));
  // Counted along the direction about which the turn is anticlockwise, which tells 3₁ from 3₂.
  const isBackward = order > 2 && dot(axisOf(rotation), whole) < 0;
  const pitch = commonFactor(whole, 0) * (isBackward ? centring - 1 : 1);
  return 100 * kind + 10 * centring + (pitch % centring);
}

/** Whether the rotation leaves `step` / `n` in place, up to a lattice vector. */
function keeps(rotation: Mat3, step: Vec3, n: number): boolean {
  const image = apply(step, rotation);
  return (image[0] - step[0]) % n === 0 && (image[1] - step[1]) % n === 0 && (image[2] - step[2]) % n === 0;
}

const keptBy = (rotations: Mat3[], steps: Vec3[], n: number) =>
  steps.filter((step) => rotations.every((rotation) => keeps(rotation, step, n)));

function signatureOf(operations: Operation[]): string {
  const rotations = operations.map(({ rotation }) => rotation);
  // Halves tell F from I. Thirds on the threefold axes tell the two sets of mirrors and twofold axes of a hexagon apart.
  const halves = [rotations, rotations.map(transpose)].map((each) => keptBy(each, HALVES, 2).length);
  const threefold = rotations.filter((rotation) => trace(rotation) === 0 && determinant(rotation) === 1);
  const thirds = threefold.length === 2 ? keptBy(threefold, THIRDS, 3) : [];
  const each = operations.map(
    (operation) => 10 * signatureOfOperation(operation) + keptBy([operation.rotation], thirds, 3).length,
  );
  return `${Int16Array.from(each).sort()} ${halves}`;
}

/** The space groups by their number of rotations, so that only the tables in use are worked out. */
const GROUPS_BY_SIZE: Record<number, [first: number, last: number][]> = {
  1: [[1, 1]],
  2: [[2, 9]],
  3: [[143, 146]],
  4: [
    [10, 46],
    [75, 82],
  ],
  6: [
    [147, 161],
    [168, 174],
  ],
  8: [
    [47, 74],
    [83, 122],
  ],
  12: [
    [162, 167],
    [175, 190],
    [195, 199],
  ],
  16: [[123, 142]],
  24: [
    [191, 194],
    [200, 220],
  ],
  48: [[221, 230]],
};
const tables = new Map<number, Map<string, number[]>>();

/** The space groups that the operations of a primitive cell may form. Most signatures belong to only one. */
export function groupsLike(operations: Operation[]): number[] {
  const size = operations.length;
  const table =
    tables.get(size) ??
    Map.groupBy(
      (GROUPS_BY_SIZE[size] ?? []).flatMap(([first, last]) =>
        Array.from({ length: last - first + 1 }, (_, i) => first + i),
      ),
      (number) => signatureOf(primitiveOperationsOf(number)),
    );
  tables.set(size, table);
  return table.get(signatureOf(operations)) ?? [];
}
