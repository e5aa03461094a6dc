import { hasVacuum } from '#lib/crystal/contacts.ts';
import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { supercellOf } from '#lib/crystal/supercell.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { determinant, type Mat3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import { MAX_ATOMS } from '../formats/limits.ts';

const MAX_TOTAL_ATOMS = 500_000;

export type CellKind = 'conventional' | 'primitive' | 'given';

export interface Cell {
  kind: CellKind;
  structure: Structure;
}

/** Standardising would turn a slab, or the directions in which atoms are fixed. */
export const isKeptAsGiven = (structure: Structure): boolean =>
  structure.sites.some((site) => site.fixed?.includes(true)) || hasVacuum(structure);

export function cellOf(structure: Structure, kind: CellKind): Cell {
  if (kind === 'given' || isKeptAsGiven(structure)) return { kind: 'given', structure };
  return { kind, structure: standardise(structure)[kind] };
}

export function refuseTooMany(atoms: number, remedy: string): void {
  if (atoms > MAX_ATOMS)
    throw new Rejection(`That would take ${atoms} atoms, and the limit is ${MAX_ATOMS}. ${remedy}`);
}

export function repeated(structure: Structure, matrix: Mat3): Structure {
  refuseTooMany(Math.abs(determinant(matrix)) * structure.sites.length, 'Ask for fewer repeats.');
  return supercellOf(structure, matrix);
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** "63 atoms (Mg32O31)" */
export const contentsOf = (structure: Structure): string =>
  `${counted(structure.sites.length, 'atom')} (${formatFormula(compositionOf(structure))})`;

/** Counts the atoms of all the structures of one request, and refuses it once they are too many. */
export function atomBudget(remedy: string): (atoms: number) => void {
  let spent = 0;
  return (atoms) => {
    spent += atoms;
    if (spent > MAX_TOTAL_ATOMS) {
      throw new Rejection(`Together the structures would pass the limit of ${MAX_TOTAL_ATOMS} atoms. ${remedy}`);
    }
  };
}

/** Adds -1, -2 and so on to the names that several share. */
export function numbered<Item extends { name: string }>(items: Item[]): Item[] {
  const namesakes = Map.groupBy(items, ({ name }) => name);
  return items.map((item) => {
    const own = defined(namesakes.get(item.name));
    return own.length > 1 ? { ...item, name: `${item.name}-${own.indexOf(item) + 1}` } : item;
  });
}
