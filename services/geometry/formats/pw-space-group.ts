/** pw.x's space_group with ATOMIC_POSITIONS crystal_sg. */
import { type GroupSetting, groupSettings } from '#lib/crystal/moyo.ts';
import { type Operation, orbitOf } from '#lib/crystal/operations.ts';
import { apply, inverse, type Mat3, multiply, triple } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { evaluate } from '#lib/qe/arithmetic.ts';
import { SAME_POSITION } from './cif-symmetry.ts';
import { checkAtomCount } from './limits.ts';
import { expected, type Line, vectorOn } from './lines.ts';
import { fixedOn, type PwAtom } from './pw-cards.ts';

export interface GroupChoice {
  number: number;
  uniqueB: boolean;
  origin: number;
  rhombohedral: boolean;
}

/** ibrav by the last space group of each crystal family, and by centring. */
const FAMILIES: [number, Record<string, number>][] = [
  [2, { P: 14 }],
  [15, { P: 12, C: 13 }],
  [74, { P: 8, C: 9, A: 91, F: 10, I: 11 }],
  [142, { P: 6, I: 7 }],
  [194, { P: 4, R: 5 }],
  [230, { P: 1, F: 2, I: 3 }],
];

/** Takes coordinates on obverse hexagonal axes to rhombohedral ones. */
const TO_RHOMBOHEDRAL: Mat3 = [
  [1, -1, 0],
  [0, 1, -1],
  [1, 1, 1],
];

/**
 * With unique axis c, pw.x has the operations of the 1952 Tables, where B 1 1 2/b is C 1 2/c 1 with y and z exchanged.
 * Its letters for the special positions follow no one setting, so only the general position goes by name.
 */
function withUniqueC({ centring, operations, wyckoffPositions }: GroupSetting): GroupSetting {
  const swapped = <T>([x, y, z]: [T, T, T]): [T, T, T] => [x, z, y];
  return {
    name: 'c',
    centring,
    operations: () =>
      operations().map(({ rotation, translation }) => ({
        rotation: swapped(triple((i) => swapped(rotation[i]))),
        translation: swapped(translation),
      })),
    wyckoffPositions: () => wyckoffPositions().filter(({ coordinates }) => coordinates === 'x,y,z'),
  };
}

export function pwGroup({ number, uniqueB, origin, rhombohedral }: GroupChoice): {
  ibrav: number;
  setting: GroupSetting;
} {
  const family = FAMILIES.find(([last]) => number <= last)?.[1];
  if (!family || !Number.isInteger(number) || number < 1)
    throw new Rejection(`space_group = ${number} is not one of the 230. Correct it.`);
  const all = groupSettings(number);
  const isMonoclinic = number >= 3 && number <= 15;
  const wanted = ['', 'b', 'b1', String(origin), rhombohedral ? 'R' : 'H'];
  const standard = all.find(({ name }) => wanted.includes(name));
  const setting =
    standard && isMonoclinic && !uniqueB ? (all.find(({ name }) => name === 'c') ?? withUniqueC(standard)) : standard;
  const ibrav = setting && family[setting.name === 'R' ? 'R' : setting.centring];
  if (!setting || !ibrav) throw new Rejection(`origin_choice = ${origin} is neither 1 nor 2. Correct it.`);
  return { ibrav: isMonoclinic && uniqueB ? -ibrav : ibrav, setting };
}

/** A row is "Si 3a 0.47", with the free coordinates of that Wyckoff position in the order x, y, z, or "O 0.4 0.3 0.8". */
function siteOn(row: Line, setting: GroupSetting): Omit<PwAtom, 'row'> {
  const name = row.words[1]?.toLowerCase() ?? '';
  if (!/^\d+[a-z]$/.test(name)) return { position: vectorOn(row, 'a position', 1, evaluate), ...fixedOn(row, 4) };
  const wyckoff = setting.wyckoffPositions().find(({ multiplicity, letter }) => `${multiplicity}${letter}` === name);
  if (!wyckoff) throw expected(row, 'three coordinates, or a Wyckoff position of this setting of the group');
  const free = [...'xyz'].filter((letter) => wyckoff.coordinates.includes(letter));
  const values = new Map(free.map((letter, i) => [letter, evaluate(row.words[2 + i] ?? '')]));
  const parts = wyckoff.coordinates.replace(/(\d)(?=[xyz])/g, '$1*').split(',');
  const words = parts.map((part) => part.replace(/[xyz]/g, (letter) => `(${values.get(letter)})`));
  const [x, y, z] = words.map(evaluate);
  if (x === undefined || y === undefined || z === undefined) throw expected(row, `${free.join(', ')} after ${name}`);
  return { position: [x, y, z], ...fixedOn(row, 2 + free.length) };
}

/** Every atom of pw.x's cell. The rows refer to the conventional one. */
export function wyckoffAtoms(rows: Line[], setting: GroupSetting, cell: Mat3, conventional: Mat3): PwAtom[] {
  const toCell = setting.name === 'H' ? TO_RHOMBOHEDRAL : multiply(conventional, inverse(cell));
  const operations = setting.operations().map(
    ({ rotation, translation }): Operation => ({
      rotation: multiply(multiply(inverse(toCell), rotation), toCell),
      translation: apply(translation, toCell),
    }),
  );
  const atoms: PwAtom[] = [];
  for (const row of rows) {
    const site = siteOn(row, setting);
    const orbit = orbitOf(apply(site.position, toCell), operations, cell, SAME_POSITION);
    checkAtomCount(atoms.push(...orbit.map((position) => ({ ...site, row, position }))));
  }
  return atoms;
}
