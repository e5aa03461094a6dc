import type { Structure } from '#lib/crystal/structure.ts';
import { diagonal } from '#lib/crystal/supercell.ts';
import { determinant, type Mat3, type Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { cellOf, contentsOf, repeated } from './cells.ts';

const isDiagonal = (repeats: Vec3 | Mat3): repeats is Vec3 => typeof repeats[0] === 'number';

export function buildSupercell(given: Structure, { repeats, of }: OptionsOf<'supercell'>): Built[] {
  const matrix = isDiagonal(repeats) ? diagonal(repeats) : repeats;
  const cells = determinant(matrix);
  const written = isDiagonal(repeats) ? repeats.join('×') : JSON.stringify(repeats);
  if (cells === 0) throw new Rejection(`The rows of ${written} lie in one plane, so they span no cell. Correct them.`);
  if (cells < 0) throw new Rejection(`The rows of ${written} are left-handed. Swap two of them, or reverse one.`);
  const cell = cellOf(given, of);
  const structure = repeated(cell.structure, matrix);
  return [
    {
      name: isDiagonal(repeats) ? repeats.join('x') : `${cells}-cells`,
      structure,
      description: `A ${written} supercell of the ${cell.kind} cell, with ${contentsOf(structure)}.`,
    },
  ];
}
