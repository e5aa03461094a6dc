import { z } from 'zod';
import { Mat3, Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure } from './file-structure.ts';
import { fieldsOf } from './json-fields.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { decimalOf } from './numbers.ts';
import { threeDigitPrecision } from './precision.ts';
import { requireSpecies } from './species.ts';

const OqmdRow = z.object({ name: z.string().nullish(), unit_cell: Mat3, sites: z.array(z.string()).min(1) });

/** Reads "He @ 0.333 0.667 0.25". A shared site, "(Fe,Ni) @ 0 0 0", gives no occupancies, and is split evenly. */
function sitesOf(text: string, index: number): FileSite[] {
  const [names = '', coordinates = ''] = text.split('@');
  const position = Vec3.safeParse(coordinates.trim().split(/\s+/).map(decimalOf)).data;
  if (!position) throw new Rejection(`sites[${index}] is "${text.slice(0, 80)}". Write it like "Fe @ 0 0.5 0.5".`);
  const symbols = names.replace(/[()\s]/g, '').split(',');
  return symbols.map((symbol) => ({
    ...requireSpecies(symbol, `in sites[${index}]`),
    position,
    occupancy: 1 / symbols.length,
  }));
}

/** From one row of `data` in a reply of OQMD's REST API, which rounds coordinates to three digits. */
export function fromOqmd(row: unknown): FileStructure {
  const { name, unit_cell: lattice, sites } = fieldsOf(OqmdRow, row);
  checkAtomCount(sites.length);
  checkCell(lattice);
  return {
    lattice,
    sites: sites.flatMap(sitesOf),
    ...(name && { declared: { formula: name } }),
    precision: threeDigitPrecision(lattice),
    notes: [],
  };
}
