import { z } from 'zod';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { nearestImage, type Operation, orbitOf } from '#lib/crystal/operations.ts';
import { apply, dot, type Mat3, multiply, norm, subtract, triple } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { CifBlock } from './cif-block.ts';
import { imageMoment, type MagneticOperation } from './cif-moments.ts';
import { parseOperation } from './cif-operations.ts';
import type { FileSite, ReadingContext } from './file-structure.ts';
import { checkAtomCount } from './limits.ts';
import { precisionOfThirds } from './precision.ts';

export interface Setting {
  name: string;
  operations: Operation[];
}

/** In Å. Images of an atom that are closer than this are one atom on a special position. */
export const SAME_POSITION = 0.03;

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
export function expand(atoms: FileSite[], operations: MagneticOperation[], lattice: Mat3): FileSite[] {
  checkAtomCount(atoms.length);
  if (operations.length <= 1) return atoms;
  const images: (FileSite & { row: FileSite })[] = [];
  for (const row of atoms) {
    // In a large cell, 0.333 is further from a third than that.
    const tolerance = Math.max(SAME_POSITION, Math.min(0.1, 2 * (precisionOfThirds(lattice, [row.position]) ?? 0)));
    for (const position of orbitOf(row.position, operations, lattice, tolerance)) {
      const moment = row.moment && imageMoment(row, row.moment, position, operations, lattice);
      images.push({ ...row, position, row, ...(moment && { moment }) });
    }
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
    .map(({ row: _, ...image }) => image);
}
