import { ELEMENTS } from '#lib/crystal/elements.ts';
import { triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure, Format } from './file-structure.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { endsEarly, expected, type Line, vectorOn, wordsOf } from './lines.ts';
import { inBox } from './molecule-box.ts';
import { decimalOf, refuseCutCoordinate } from './numbers.ts';
import { requireSpecies } from './species.ts';
import { logicalOf, readXyzHeader, type XyzHeader } from './xyz-header.ts';

const SYMBOLS = new Map([...ELEMENTS.values()].map(({ number, symbol }) => [String(number), symbol]));

/** The number of atoms in each frame, once every frame is seen to be whole. */
function frameSizes(lines: string[]): number[] {
  const sizes: number[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = { number: at + 1, words: wordsOf(lines[at] ?? '') };
    at += 1;
    if (line.words.length === 0) continue;
    if (!/^[1-9]\d*$/.test(line.words.join(' '))) throw expected(line, "the next frame's number of atoms, or nothing");
    const size = Number(line.words[0]);
    if (sizes.length === 0) checkAtomCount(size);
    at += size + 1;
    sizes.push(size);
    if (at > lines.length) throw endsEarly(lines.length, `the last of the ${size} atoms of frame ${sizes.length}`);
  }
  return sizes;
}

/** What a row says of its atom besides the position. A shared site gives several. */
function occupantsOn(row: Line, { columns, occupancies }: XyzHeader): Omit<FileSite, 'position'>[] {
  function wordsIn(...names: string[]): string[] | undefined {
    const column = names.map((name) => columns.get(name)).find(Boolean);
    return column && row.words.slice(column.from, column.from + column.width);
  }
  const [name] = wordsIn('species', 'element', 'symbols', 'z', 'numbers') ?? [];
  if (!name) throw new Rejection('Properties on line 2 has no column of species. Export it with one.');

  const [x, y, z] = (wordsIn('magmoms', 'magmom', 'initial_magmoms') ?? []).map((word) => {
    const component = decimalOf(word);
    if (component === undefined) throw expected(row, 'a number for the magnetic moment');
    return component;
  });
  const moment: Vec3 | undefined = x === undefined ? x : y === undefined ? [0, 0, x] : [x, y, z ?? 0];
  const movable = wordsIn('move_mask')?.map(logicalOf);
  if (movable?.includes(undefined)) throw expected(row, 'T or F for move_mask');
  const [label] = wordsIn('label', 'labels') ?? [];
  const [kind = String(row.number - 3)] = wordsIn('spacegroup_kinds', 'tags') ?? [];
  const shared = occupancies?.[kind];
  const [fraction = '1'] = wordsIn('occupancy') ?? [];
  const isMixed = shared && Object.values(shared).some((each) => each !== 1);
  return Object.entries(isMixed ? shared : { [name]: decimalOf(fraction) ?? 1 }).map(([symbol, occupancy]) => ({
    ...requireSpecies(SYMBOLS.get(symbol) ?? symbol, `on line ${row.number}`),
    occupancy,
    ...(movable?.includes(false) && { fixed: triple((i) => !(movable[i] ?? movable[0])) }),
    ...(moment && { moment }),
    ...(label && label !== symbol && { label }),
  }));
}

function readXyz(text: string): FileStructure {
  const lines = text.trim().split('\n');
  const [size = 0, ...later] = frameSizes(lines);
  const header = readXyzHeader(lines[1] ?? '');
  const column = header.columns.get('pos') ?? header.columns.get('positions');
  if (column?.width !== 3) throw new Rejection('Properties on line 2 has no pos:R:3. Export it with positions.');
  const rows = lines.slice(2, 2 + size).map((line, i): Line => ({ number: i + 3, words: line.match(/\S+/g) ?? [] }));
  const points = rows.map((row, i) => {
    if (row.words.length < header.width) throw expected(row, `the ${header.width} columns of atom ${i + 1} of ${size}`);
    return vectorOn(row, `the position of atom ${i + 1}`, column.from);
  });
  const coordinates = rows.flatMap(({ words }) => words.slice(column.from, column.from + 3));
  if (later.length === 0) refuseCutCoordinate(text, coordinates);

  const { lattice, positions, notes } = inBox(header.vectors, points);
  checkCell(lattice);
  if (header.vectors.some((vector, i) => vector && !header.isPeriodic[i]))
    notes.push('Its pbc marks an axis as not periodic. Its cell is repeated along every axis all the same.');
  if (later.length > 0) notes.push(`It has ${later.length + 1} frames, and the first was read.`);
  const sites = rows.flatMap((row, i) =>
    occupantsOn(row, header).map((occupant) => ({ ...occupant, position: defined(positions[i]) })),
  );
  return { lattice, sites, notes, charge: header.charge };
}

export const xyz: Format = {
  name: 'an xyz file',
  recognises: (text) =>
    /^\s*\d+[ \t]*\n(.*\b(lattice|properties)[ \t]*=|.*\n[ \t]*\S+([ \t]+[+-]?[\d.]\S*){3})/i.test(text),
  read: readXyz,
};
