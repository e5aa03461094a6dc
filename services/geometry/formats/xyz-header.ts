/** The second line of an extended xyz frame: https://github.com/libAtoms/extxyz. */
import { z } from 'zod';
import { norm, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { decimalOf } from './numbers.ts';

export interface XyzHeader {
  /** Missing where the file gives none, or one of no length. */
  vectors: (Vec3 | undefined)[];
  isPeriodic: boolean[];
  /** By lower-case name: where each property starts in a row, and how many words it takes. */
  columns: Map<string, { from: number; width: number }>;
  width: number;
  charge?: number;
  /** ASE's record of shared sites: the fraction of each element, for each kind of site. */
  occupancies?: Record<string, Record<string, number>>;
}

const PAIRS = /(?<![^\s])"?([\w.-]+)"?\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\{[^}]*\}|\[(?:[^[\]]|\[[^[\]]*\])*\]|\S+)/g;
const itemsOf = (value: string) => value.match(/[^\s,"'{}[\]]+/g) ?? [];

export const logicalOf = (word: string): boolean | undefined =>
  /^(t|true|1)$/i.test(word) ? true : /^(f|false|0)$/i.test(word) ? false : undefined;

const wrong = (key: string, what: string) =>
  new Rejection(`${key} on line 2 should be ${what}. Correct it, or copy the file again if it is truncated.`);

function columnsOf(properties: string): Pick<XyzHeader, 'columns' | 'width'> {
  const list = itemsOf(properties).join('');
  if (!/^([^:]+:[SRIL]:\d+(:|$))+$/i.test(list)) throw wrong('Properties', 'a list such as species:S:1:pos:R:3');
  const columns: XyzHeader['columns'] = new Map();
  let from = 0;
  for (const [, name = '', width] of list.matchAll(/([^:]+):.:(\d+)/g)) {
    columns.set(name.toLowerCase(), { from, width: Number(width) });
    from += Number(width);
  }
  return { columns, width: from };
}

function occupanciesOf(value: string): XyzHeader['occupancies'] {
  try {
    const record = JSON.parse(value.replace(/^"(_JSON)?|"$|\\/gi, ''));
    return z.record(z.string(), z.record(z.string(), z.number())).parse(record);
  } catch {
    throw wrong('occupancy', 'a record of fractions as ASE writes it');
  }
}

export function readXyzHeader(line: string): XyzHeader {
  const pairs = new Map([...line.matchAll(PAIRS)].map(([, key = '', value = '']) => [key.toLowerCase(), value]));
  const [cell, pbc, occupancy] = [pairs.get('lattice'), pairs.get('pbc'), pairs.get('occupancy')];
  const numbers = cell === undefined ? Array<number>(9).fill(0) : itemsOf(cell).map(decimalOf);
  if (numbers.length !== 9 || numbers.includes(undefined)) throw wrong('Lattice', 'nine numbers in quotes');
  const flags = pbc === undefined ? [cell !== undefined] : itemsOf(pbc).map(logicalOf);
  if (![1, 3].includes(flags.length) || flags.includes(undefined)) throw wrong('pbc', 'three flags, T or F, in quotes');
  const isPeriodic = triple((i) => Boolean(flags[i] ?? flags[0]));
  const vectors = triple((i) => triple((j) => numbers[3 * i + j] ?? 0));
  return {
    vectors: vectors.map((vector, i) => (isPeriodic[i] || norm(vector) > 0 ? vector : undefined)),
    isPeriodic,
    ...columnsOf(pairs.get('properties') ?? 'species:S:1:pos:R:3'),
    charge: decimalOf(itemsOf(pairs.get('charge') ?? pairs.get('total_charge') ?? '').join(' ')),
    occupancies: occupancy === undefined ? undefined : occupanciesOf(occupancy),
  };
}
