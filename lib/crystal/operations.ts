import { add, apply, type Mat3, norm, subtract, triple, type Vec3 } from './vector.ts';

/** Takes a row of fractional coordinates x to x · rotation + translation. */
export interface Operation {
  rotation: Mat3;
  translation: Vec3;
}

export const operate = ({ rotation, translation }: Operation, position: Vec3): Vec3 =>
  add(apply(position, rotation), translation);

/** Into [0, 1). What rounding left just below a whole number goes to 0. */
export const wrapped = (position: Vec3): Vec3 =>
  triple((i) => Math.max(0, position[i] - Math.floor(position[i] + 1e-9)));

/** A difference of fractional coordinates, less its whole lattice vectors. */
export const nearestImage = (difference: Vec3): Vec3 => triple((i) => difference[i] - Math.round(difference[i]));

/** The distinct images of a position. Those closer than `tolerance`, in Å, are one atom on a special position. */
export function orbitOf(position: Vec3, operations: Operation[], lattice: Mat3, tolerance: number): Vec3[] {
  const isNear = (difference: Vec3) => norm(apply(difference, lattice)) < tolerance;
  const offsets = operations.map((each) => nearestImage(subtract(operate(each, position), position))).filter(isNear);
  // The mean over the site's own symmetry is the exact special position: 0.3333 becomes 1/3.
  const drift = offsets.reduce(add, [0, 0, 0]);
  const centre = triple((i) => position[i] + drift[i] / Math.max(1, offsets.length));
  const orbit: Vec3[] = [];
  for (const operation of operations) {
    const image = wrapped(operate(operation, centre));
    if (!orbit.some((other) => isNear(nearestImage(subtract(image, other))))) orbit.push(image);
  }
  return orbit;
}

/** Reads a number such as "0.25" or "1/4". */
export function parseFraction(text: string): number {
  const [numerator, denominator = '1'] = text.split('/');
  return Number(numerator) / Number(denominator);
}
