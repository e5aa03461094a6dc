import { latticeFrom } from '#lib/crystal/lattice.ts';
import { equalAxes, type StandardCells, standardise } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { refuseOverlap } from './overlap.ts';

export type LatticeOverride = NonNullable<MaterialRequest['lattice']>;

const AXES = ['a', 'b', 'c'] as const;
const inAngstrom = (length: number) => `${Number(length.toFixed(5))} Å`;

/** Sets lengths of the conventional cell, keeping its angles and fractional coordinates, and says what became of each axis. */
export function overrideLattice(
  { symmetry, conventional }: StandardCells,
  asked: LatticeOverride,
  formula: string,
): { cells: StandardCells; provenance: string[] } {
  const before = symmetry.conventional;
  const equal = equalAxes(symmetry.spaceGroup);
  const leader = equal.find((axis) => asked[axis] !== undefined);
  const after = { ...before };
  const changes = AXES.map((axis) => {
    const source = asked[axis] === undefined && equal.includes(axis) ? leader : axis;
    const length = source && asked[source];
    if (length === undefined) return `${axis} was not given and stays ${inAngstrom(before[axis])}`;
    after[axis] = length;
    return source === axis
      ? `${axis} = ${inAngstrom(length)} in place of ${inAngstrom(before[axis])}`
      : `${axis} follows ${source} by symmetry`;
  });

  const strained = { ...conventional, lattice: latticeFrom(after) };
  const subject = `${formula} with ${AXES.map((axis) => `${axis} = ${inAngstrom(after[axis])}`).join(', ')}`;
  refuseOverlap(strained, subject, 'Give the lengths of the conventional cell, in Å.');
  const cells = standardise(strained);
  const provenance = [`The conventional cell was set as asked: ${changes.join('; ')}.`];
  if (cells.symmetry.spaceGroup !== symmetry.spaceGroup) {
    const { a, b, c } = cells.symmetry.conventional;
    provenance.push(
      `That changes the space group from ${symmetry.symbol} to ${cells.symmetry.symbol}, whose standard cell measures ${[a, b, c].map(inAngstrom).join(' × ')}. Results refer to that cell.`,
    );
  } else if (new Set(equal.map((axis) => after[axis])).size > 1) {
    throw new Rejection(
      `The lengths of ${subject} differ too little to tell from rounding (${symmetry.tolerance} Å). Make them equal, or further apart.`,
    );
  }
  return { cells, provenance };
}
