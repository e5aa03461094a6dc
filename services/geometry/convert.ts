import { basename } from 'node:path';
import { writeCif } from '#lib/crystal/cif-writer.ts';
import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import { writePoscar } from '#lib/crystal/poscar-writer.ts';
import { Rejection } from '#lib/errors.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { orderedStructure } from './ordered-structure.ts';

const WRITERS = [
  { names: /\.cif$/i, write: writeCif, holdsFixedAtoms: false },
  { names: /\.(vasp|poscar)$|(POSCAR|CONTCAR)[^.]*$/i, write: writePoscar, holdsFixedAtoms: true },
];

export function convertStructure(file: FileStructure, from: string, to: string): { text: string; notes: string[] } {
  const writer = WRITERS.find(({ names }) => names.test(basename(to)));
  if (!writer)
    throw new Rejection(`The name "${to}" does not say which format to write. End it in .cif, .vasp or POSCAR.`);
  const { structure, notes } = orderedStructure(file, from);
  if (!writer.holdsFixedAtoms && structure.sites.some((site) => site.fixed)) {
    notes.push(`${to} does not say which atoms are fixed, because its format cannot.`);
  }
  return { text: writer.write(structure, formatFormula(compositionOf(structure))), notes };
}
