import { z } from 'zod';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { nearestImage, type Operation, operate, orbitOf, parseFraction, wrapped } from '#lib/crystal/operations.ts';
import {
  apply,
  determinant,
  dot,
  type Mat3,
  multiply,
  norm,
  subtract,
  transpose,
  triple,
  type Vec3,
} from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { CifBlock } from './cif-block.ts';
import type { FileSite, ReadingContext } from './file-structure.ts';
import { checkAtomCount } from './limits.ts';

export interface Setting {
  name: string;
  operations: Operation[];
}

/** In Å. Images of an atom that are closer than this are one atom on a special position. */
export const SAME_POSITION = 0.03;
const MAX_OPERATIONS = 768;

/** Reads "-y, x-y, z+1/2". */
function parseOperation(text: string): Operation {
  const malformed = () => new Rejection(`"${text}" is not a symmetry operation. Write it like -y, x-y, z+1/2.`);
  const parts = text.toLowerCase().replace(/\s/g, '').split(',');
  if (parts.length !== 3) throw malformed();
  const translation: Vec3 = [0, 0, 0];
  const rows = triple((axis) => {
    const row: Vec3 = [0, 0, 0];
    for (const term of defined(parts[axis]).split(/(?=[+-])/)) {
      const [, sign, amount, letter] = term.match(/^([+-]?)([\d.]+(?:\/\d+)?)?\*?([xyz])?$/) ?? [];
      const value = (sign === '-' ? -1 : 1) * parseFraction(amount ?? '1');
      if (!(amount || letter) || !Number.isFinite(value)) throw malformed();
      if (letter) row[letter === 'x' ? 0 : letter === 'y' ? 1 : 2] += value;
      else translation[axis] += value;
    }
    return row;
  });
  if (Math.abs(determinant(rows)) !== 1) throw malformed();
  // 0.3333 means a third.
  const exact = (value: number) =>
    Math.abs(value * 24 - Math.round(value * 24)) < 0.01 ? Math.round(value * 24) / 24 : value;
  return { rotation: transpose(rows), translation: triple((i) => exact(translation[i])) };
}

/** Whether each product of two operations is among them. A list with lines missing fails this. */
function isGroup(operations: Operation[]): boolean {
  const keyOf = ({ rotation, translation }: Operation) =>
    `${rotation} ${wrapped(translation).map((entry) => Math.round(entry * 2400))}`;
  const listed = new Set(operations.map(keyOf));
  // The products of the centrings and of one operation for each rotation reach all the others.
  const byRotation = Map.groupBy(operations, ({ rotation }) => rotation.join());
  const factors = [...byRotation].flatMap(([key, kind]) => (key === '1,0,0,0,1,0,0,0,1' ? kind : kind.slice(0, 1)));
  return (
    new Set([...byRotation.values()].map((kind) => new Set(kind.map(keyOf)).size)).size <= 1 &&
    factors.every((a) =>
      factors.every((b) =>
        listed.has(keyOf({ rotation: multiply(a.rotation, b.rotation), translation: operate(b, a.translation) })),
      ),
    )
  );
}

export function listedOperations(block: CifBlock): Operation[] {
  const texts = block.column('_space_group_symop_operation_xyz', '_symmetry_equiv_pos_as_xyz');
  if (texts.length > MAX_OPERATIONS)
    throw new Rejection(`It lists more than the limit of ${MAX_OPERATIONS} symmetry operations. Export it in P1.`);
  const operations = [...new Set(texts)].map(parseOperation);
  if (!isGroup(operations)) {
    throw new Rejection(
      'Its symmetry operations do not form a group, so some are missing or mistyped. Export it again.',
    );
  }
  return operations;
}

/** The name that the block gives its space group, and the settings that may be meant by it. */
export async function namedGroup(
  block: CifBlock,
  { python, signal }: ReadingContext,
): Promise<{ name?: string; settings: Setting[] }> {
  const hall = block.value('_space_group_name_hall', '_symmetry_space_group_name_hall');
  const fromHall = hall ? await python.call('hall_operations', hall, z.array(z.string()), signal) : [];
  if (hall && fromHall.length > 0)
    return { name: hall, settings: [{ name: hall, operations: fromHall.map(parseOperation) }] };

  const symbol = block.value('_space_group_name_h-m_alt', '_symmetry_space_group_name_h-m', '_space_group_name_h-m');
  const number = block.value('_space_group_it_number', '_symmetry_int_tables_number');
  // A monoclinic or orthorhombic group's number leaves its axes open.
  const name = symbol ?? (Number(number) <= 2 || Number(number) >= 75 ? number : undefined);
  if (!name) return { name: hall ?? number, settings: [] };
  // The ICSD marks origin choice 1 with S, and 2 with Z.
  const [base = '', suffix] = name
    .replace(/ S$/, ':1')
    .replace(/ Z$/, ':2')
    .replace(/ ([HR])$/, ':$1')
    .split(':');
  const choice = (suffix ?? block.value('_space_group_it_coordinate_system_code')?.match(/^[12]/)?.[0])
    ?.trim()
    .toUpperCase();
  const Settings = z.array(z.object({ name: z.string(), operations: z.array(z.string()) }));
  const settings = (await python.call('group_settings', base.trim(), Settings, signal))
    .filter((setting) => !choice || !setting.name.includes(':') || setting.name.endsWith(`:${choice}`))
    .map((setting) => ({ name: setting.name, operations: setting.operations.map(parseOperation) }));
  return { name, settings };
}

/** Whether the operations keep lengths and angles of the cell, to about one per cent. */
export function fitsCell(operations: Operation[], lattice: Mat3): boolean {
  return operations.every(({ rotation }) => {
    const turned = multiply(rotation, lattice);
    const change = triple((i) =>
      triple((j) => (dot(turned[i], turned[j]) - dot(lattice[i], lattice[j])) / (norm(lattice[i]) * norm(lattice[j]))),
    );
    return change.flat().every((entry) => Math.abs(entry) < 0.02);
  });
}

/** Fills the cell. Where a file lists images of an atom that it has listed already, they count once. */
export function expand(atoms: FileSite[], operations: Operation[], lattice: Mat3): FileSite[] {
  checkAtomCount(atoms.length);
  if (operations.length <= 1) return atoms;
  const images: (FileSite & { row: FileSite })[] = [];
  for (const row of atoms) {
    const orbit = orbitOf(row.position, operations, lattice, SAME_POSITION);
    images.push(...orbit.map((position) => ({ ...row, position, row })));
    checkAtomCount(images.length);
  }
  const neighboursOf = neighbourFinder({ lattice, sites: images }, SAME_POSITION);
  // Two rows with the very same position are left for the check of overlaps.
  const isImageOf = (a: FileSite, b: FileSite) =>
    a.element === b.element &&
    Math.min(a.occupancy, b.occupancy) === 1 &&
    norm(apply(nearestImage(subtract(a.position, b.position)), lattice)) > SAME_POSITION;
  return images
    .filter(
      ({ row }, i) => !neighboursOf(i).some(({ index }) => index < i && isImageOf(row, defined(images[index]).row)),
    )
    .map(({ row, position }) => ({ ...row, position }));
}
