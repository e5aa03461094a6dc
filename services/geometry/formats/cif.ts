import { findOverlap } from '#lib/crystal/contacts.ts';
import { latticeFrom } from '#lib/crystal/lattice.ts';
import { isMagnetic } from '#lib/crystal/moments.ts';
import type { Operation } from '#lib/crystal/operations.ts';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import type { Mat3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { declaredReadings, formulaConflict, isOrdered } from '../contents.ts';
import { listedAtoms } from './cif-atoms.ts';
import { type CifBlock, cifNumber, parseBlocks } from './cif-block.ts';
import { withMoments } from './cif-moments.ts';
import { listedOperations, magneticOperations } from './cif-operations.ts';
import { expand, fitsCell, namedGroup } from './cif-symmetry.ts';
import type { FileSite, FileStructure, Format, ReadingContext } from './file-structure.ts';
import { checkCell } from './limits.ts';
import { decimalOf } from './numbers.ts';

function latticeOf(block: CifBlock): Mat3 {
  function positive(tag: string, below: number): number {
    const value = cifNumber(block.value(tag), tag);
    if (value <= 0 || value >= below)
      throw new Rejection(`${tag} is ${value}, which gives a cell of zero volume or none. Correct it.`);
    return value;
  }
  const length = (axis: string) => positive(`_cell_length_${axis}`, Number.POSITIVE_INFINITY);
  const angle = (name: string) => positive(`_cell_angle_${name}`, 180);
  const lattice = latticeFrom({
    a: length('a'),
    b: length('b'),
    c: length('c'),
    alpha: angle('alpha'),
    beta: angle('beta'),
    gamma: angle('gamma'),
  });
  checkCell(lattice);
  return lattice;
}

/** Only magnetic operations say how the moments of an atom's images point. */
function refuseUnknownMagneticSymmetry(block: CifBlock, atoms: FileSite[], groups: Operation[][]): void {
  const name = block.value('_space_group_magn_name_bns', '_space_group_magn_number_bns') ?? 'P1';
  const hasImages = groups.some((operations) => operations.length > 1);
  if (!/^(P\s*1|1\.1)$/i.test(name) || (hasImages && atoms.some((atom) => atom.moment))) {
    throw new Rejection(
      'It is magnetic but lists no magnetic operations (_space_group_symop_magn_operation.xyz). Export it with them.',
    );
  }
}

async function readBlock(block: CifBlock, text: string, context: ReadingContext): Promise<FileStructure> {
  const lattice = latticeOf(block);
  const formula = block.value('_chemical_formula_sum');
  const declared = formula ? { formula, units: decimalOf(block.value('_cell_formula_units_z') ?? '') } : undefined;
  const atoms = withMoments(
    listedAtoms(block, text, declaredReadings(formula ?? '').flatMap(Object.keys)),
    block,
    lattice,
  );
  if (atoms.length === 0) throw new Rejection('Every site in its atom list is empty or a dummy. Export it again.');
  const filledBy = (operations: Operation[], ...notes: string[]): FileStructure => ({
    lattice,
    sites: expand(atoms, operations, lattice),
    declared,
    notes,
  });

  const magnetic = magneticOperations(block);
  const listed = magnetic.length > 0 ? magnetic : listedOperations(block);
  // Beside magnetic operations, a plain name is that of the parent structure.
  const { name, settings } = magnetic.length > 0 ? { name: '', settings: [] } : await namedGroup(block, context);
  if (magnetic.length === 0)
    refuseUnknownMagneticSymmetry(block, atoms, [listed, ...settings.map((each) => each.operations)]);
  const fitting = settings.filter((setting) => fitsCell(setting.operations, lattice));
  if (listed.length > 0) {
    if (!fitsCell(listed, lattice))
      throw new Rejection(
        'Its symmetry operations do not fit the lengths and angles of its cell. Correct one or the other.',
      );
    const structure = filledBy(listed);
    if (magnetic.length > 0 && !atoms.some((atom) => atom.moment))
      structure.notes.push('It has magnetic operations but no moments.');
    const lacksAtoms = ({ operations }: { operations: Operation[] }) =>
      operations.length > listed.length && filledBy(operations).sites.length > structure.sites.length;
    if (fitting.length > 0 && fitting.every(lacksAtoms)) {
      throw new Rejection(
        `It names the space group ${name} but lists only ${listed.length} of its operations, and the two give different atoms. Complete the list, or correct the name.`,
      );
    }
    return structure;
  }

  if (!name) return filledBy([], 'It states no symmetry, so its atom list was taken as complete.');
  if (fitting.length === 0) {
    const problem = settings.length > 0 ? 'does not fit its cell' : 'does not identify a setting';
    throw new Rejection(
      `It lists no symmetry operations, and the space group "${name}" ${problem}. Export it with its operations.`,
    );
  }
  const candidates = fitting.map((setting) =>
    filledBy(setting.operations, `It lists no symmetry operations, so those of ${setting.name} were used.`),
  );
  const isPlausible = (each: FileStructure) => !formulaConflict(each) && !(isOrdered(each) && findOverlap(each));
  const [only, ...rivals] = candidates.length > 1 ? candidates.filter(isPlausible) : candidates;
  if (!only || rivals.length > 0) {
    throw new Rejection(
      `It lists no symmetry operations, and "${name}" has two origins. Write the name as ${fitting.map((setting) => `"${setting.name}"`).join(' or ')}.`,
    );
  }
  return only;
}

/** Databases give one crystal in several cells, such as the published and the standard one. */
function isSameCrystal(a: FileStructure, b: FileStructure): boolean {
  if (JSON.stringify(a) === JSON.stringify(b)) return true;
  if (![a, b].every((each) => isOrdered(each) && !findOverlap(each) && !each.sites.some(isMagnetic))) return false;
  const [first, second] = [a, b].map((each) => standardise(each, elementsOf(each).sort()).primitive) as [
    Structure,
    Structure,
  ];
  const numbersOf = ({ lattice, sites }: Structure) => [...lattice, ...sites.map((site) => site.position)].flat();
  const others = numbersOf(second);
  return (
    String(first.sites.map((site) => site.element)) === String(second.sites.map((site) => site.element)) &&
    numbersOf(first).every((value, i) => Math.abs(value - (others[i] ?? 0)) < 2e-4)
  );
}

/** The Pauling File names the blocks of one entry alike, which settles it for disordered crystals too. */
function isOtherCellOf(first: CifBlock, other: CifBlock): boolean {
  const entryOf = ({ name }: CifBlock) => name.match(/^(.+)-(standardized_unit|published_|niggli_reduced_)cell$/i)?.[1];
  return entryOf(first) !== undefined && entryOf(first) === entryOf(other);
}

async function readCif(text: string, context: ReadingContext): Promise<FileStructure> {
  if (/^[ \t]*(_space_group\S*[_.]ssg_|_cell_wave_vector|_atom_site_moment_fourier)/im.test(text)) {
    throw new Rejection(
      'It describes a modulated or incommensurate structure, which has no periodic cell. Attach a commensurate approximant.',
    );
  }
  const blocks = await parseBlocks(text, context);
  const [block, ...others] = blocks.filter((each) => each.tags.includes('_atom_site_fract_x'));
  if (!block) {
    throw new Rejection(
      'It has no atoms with fractional coordinates (_atom_site_fract_x). Export it with them, or copy it again if it is truncated.',
    );
  }
  const structure = await readBlock(block, text, context);
  for (const other of others) {
    if (isOtherCellOf(block, other) || isSameCrystal(structure, await readBlock(other, text, context))) continue;
    const names = [block, ...others].slice(0, 8).map((each) => `data_${each.name}`);
    throw new Rejection(
      `It holds ${others.length + 1} structures (${names.join(', ')}). Attach a file with only the one you mean.`,
    );
  }
  return structure;
}

export const cif: Format = {
  name: 'a CIF',
  recognises: (text) =>
    /^[ \t]*(_cell[_.]length_a\s|_atom_site[_.]|loop_\s)/im.test(text) || /^[ \t]*data_\S*\s+_/im.test(text),
  read: readCif,
};
