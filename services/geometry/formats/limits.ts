import { volumeOf } from '#lib/crystal/lattice.ts';
import { type Mat3, norm } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';

export const MAX_FILE_BYTES = 20e6;
export const MAX_ATOMS = 20_000;
/** In Å. */
const MAX_CELL_LENGTH = 2000;

export function checkAtomCount(count: number): void {
  if (count > MAX_ATOMS)
    throw new Rejection(`The cell has more than the limit of ${MAX_ATOMS} atoms. Use a smaller one.`);
}

export function checkCell(lattice: Mat3): void {
  const volume = volumeOf(lattice);
  if (lattice.some((vector) => norm(vector) > MAX_CELL_LENGTH)) {
    throw new Rejection(
      `A cell vector is longer than the limit of ${MAX_CELL_LENGTH} Å. Check the lengths and their unit.`,
    );
  }
  if (!(volume >= 1)) {
    throw new Rejection(
      `The cell has ${volume > 1e-3 ? `a volume of only ${volume.toFixed(3)} Å^3` : 'zero volume'}. Check its vectors, or its lengths and angles; lengths are in Å.`,
    );
  }
}
