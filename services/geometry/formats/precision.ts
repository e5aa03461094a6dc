import { SYMMETRY_TOLERANCE } from '#lib/crystal/symmetry.ts';
import { type Mat3, norm, type Vec3 } from '#lib/crystal/vector.ts';
import type { FileStructure } from './file-structure.ts';

/** In Å. Beyond it, real distortions would be symmetrised away. */
const LOOSEST_TOLERANCE = 0.05;

/** In Å: half a unit in the third decimal of each fractional coordinate. */
export const threeDigitPrecision = (lattice: Mat3): number => 0.0005 * Math.hypot(...lattice.map(norm));

/** The precision of coordinates that are short and include a third or a sixth written as 0.333 or 0.167. */
export function precisionOfThirds(lattice: Mat3, positions: Vec3[]): number | undefined {
  const units = positions.flat().map((coordinate) => Math.abs(coordinate) * 1e4);
  const isShort = units.every((value) => Math.abs(value - Math.round(value)) < 1e-6);
  const hasThird = isShort && units.some((value) => [1670, 3330, 6660, 6670, 8330].includes(Math.round(value) % 1e4));
  return hasThird ? threeDigitPrecision(lattice) : undefined;
}

/** In Å. An operation compares two atoms, and rounding may have moved both. */
export const symmetryToleranceOf = ({ precision = 0 }: Pick<FileStructure, 'precision'>): number =>
  Math.min(LOOSEST_TOLERANCE, Math.max(SYMMETRY_TOLERANCE, Math.ceil(2000 * precision) / 1000));
