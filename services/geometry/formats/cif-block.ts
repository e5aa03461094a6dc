import { z } from 'zod';
import { Rejection } from '#lib/errors.ts';
import type { ReadingContext } from './file-structure.ts';
import { decimalOf } from './numbers.ts';

export interface CifBlock {
  name: string;
  tags: string[];
  /** The values of the first of these tags that has any. Unknown values are empty. */
  column(...tags: string[]): string[];
  value(...tags: string[]): string | undefined;
}

const PREFIXES = ['_atom_site', '_cell', '_chemical_formula', '_space_group', '_symmetry'];
const Blocks = z.array(z.object({ name: z.string(), columns: z.array(z.tuple([z.string(), z.array(z.string())])) }));

function blockOf({ name, columns }: z.infer<typeof Blocks>[number]): CifBlock {
  // Tags ignore letter case, and newer dictionaries write _cell.length_a for _cell_length_a.
  const byTag = Map.groupBy(
    columns.filter(([, values]) => values.some((value) => value.trim())),
    ([tag]) => tag.toLowerCase().replace('.', '_'),
  );
  function column(...tags: string[]): string[] {
    const tag = tags.find((each) => byTag.has(each)) ?? '';
    const copies = (byTag.get(tag) ?? []).map(([, values]) => values.map((value) => value.trim()));
    if (new Set(copies.map(String)).size > 1)
      throw new Rejection(`${tag} is given twice, with different values. Remove one.`);
    return copies[0] ?? [];
  }
  return { name, tags: [...byTag.keys()], column, value: (...tags) => column(...tags)[0] };
}

export async function parseBlocks(text: string, { python, signal }: ReadingContext): Promise<CifBlock[]> {
  // The syntax is ASCII. Other letters stand in names and titles, often unquoted, and would be errors there.
  const ascii = text.replace(/\P{ASCII}/gu, '?');
  try {
    return (await python.call('cif_blocks', { text: ascii, prefixes: PREFIXES }, Blocks, signal)).map(blockOf);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    const cause = error.message.replace(/^\w+:(\d+)\S*\s*/, 'line $1: ');
    throw new Rejection(`Its syntax is broken, or it is truncated (${cause}). Correct that, or copy it again.`);
  }
}

/** Reads 5.4307 or 5.4307(2). `field` says where it stands. */
export function cifNumber(text: string | undefined, field: string): number {
  if (!text) throw new Rejection(`${field} has no value. Add it, or copy the file again if it is truncated.`);
  const value = decimalOf(text.replace(/\(\d+\)$/, ''));
  if (value === undefined) throw new Rejection(`${field} is "${text}", which is not a number. Write it like 5.4307.`);
  return value;
}
