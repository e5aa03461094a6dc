import { basename } from 'node:path';
import { writeCif } from '#lib/crystal/cif-writer.ts';
import { writeExtxyz } from '#lib/crystal/extxyz-writer.ts';
import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import { isMagnetic } from '#lib/crystal/moments.ts';
import { writePoscar } from '#lib/crystal/poscar-writer.ts';
import type { Site, Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { writePwStructure } from '#lib/qe/structure-writer.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { orderedStructure, refuseObliqueConstraints } from './ordered-structure.ts';

const TRAITS = {
  fixed: { isOn: (site: Site) => site.fixed, loss: 'say which atoms are fixed' },
  moments: { isOn: isMagnetic, loss: 'hold the magnetic moments' },
  labels: { isOn: (site: Site) => site.label, loss: "hold the atoms' labels" },
};

interface Writer {
  names: RegExp;
  write(structure: Structure, title: string): string;
  lacks: (keyof typeof TRAITS)[];
  fixesAlongCell?: boolean;
  note?: string;
}

const WRITERS: Writer[] = [
  { names: /\.m?cif$/i, write: writeCif, lacks: ['fixed'] },
  { names: /\.(ext)?xyz$/i, write: writeExtxyz, lacks: [] },
  {
    names: /\.(in|pwi)$/i,
    write: writePwStructure,
    lacks: ['labels'],
    note: 'Add ecutwfc and the names of your pseudopotentials before you run it, or let "solido plan --inputs" write a whole input.',
  },
  {
    names: /\.(vasp|poscar)$|(POSCAR|CONTCAR)[^.]*$/i,
    write: writePoscar,
    lacks: ['moments', 'labels'],
    fixesAlongCell: true,
  },
];

/** A structure in the format that the name `to` stands for, with notes on what that format cannot hold. */
export function writeStructure(
  structure: Structure,
  to: string,
  fixesAlongCell = false,
): { text: string; notes: string[] } {
  const writer = WRITERS.find(({ names }) => names.test(basename(to)));
  if (!writer) {
    throw new Rejection(
      `The name "${to}" does not say which format to write. End it in .cif, .vasp, POSCAR, .extxyz, .xyz or .in.`,
    );
  }
  if (!writer.lacks.includes('fixed') && Boolean(writer.fixesAlongCell) !== fixesAlongCell)
    refuseObliqueConstraints(structure, 'the structure', to);
  const losses = writer.lacks
    .filter((trait) => structure.sites.some(TRAITS[trait].isOn))
    .map((trait) => `${to} does not ${TRAITS[trait].loss}, because its format cannot.`);
  return {
    text: writer.write(structure, formatFormula(compositionOf(structure))),
    notes: [...losses, ...(writer.note ? [writer.note] : [])],
  };
}

export function convertStructure(file: FileStructure, from: string, to: string): { text: string; notes: string[] } {
  const { structure, notes } = orderedStructure(file, from);
  const written = writeStructure(structure, to, file.fixesAlongCell);
  if (file.charge) notes.push(`${to} does not hold the net charge of ${file.charge} e.`);
  return { text: written.text, notes: [...notes, ...written.notes] };
}
