import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { ELEMENTS, elementOf } from '#lib/crystal/elements.ts';
import { formatFormula, reduced } from '#lib/crystal/formula.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { bare } from '#lib/crystal/moments.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { spaceGroupOf } from '#lib/crystal/space-group.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { defined, Rejection, SolidoError } from '#lib/errors.ts';
import type { describeFiles, FileDescription } from '#lib/tasks/geometry.ts';
import { cellComposition, formulaConflict, isOrdered } from './contents.ts';
import { SAME_POSITION } from './formats/cif-symmetry.ts';
import type { FileStructure, ReadingContext } from './formats/file-structure.ts';
import { readStructure } from './formats/read-file.ts';
import { refuseOverlap } from './overlap.ts';

/** In Å: the tolerance that structure databases commonly quote space groups at. */
const REPORTING_TOLERANCE = 0.01;
/** In atoms. spglib's time grows with their square. */
const LARGEST_CLOSE_CALL = 500;

/** One site for each position, with a stand-in element for each distinct mixture, since symmetry only tells kinds apart. */
function averageStructure(file: FileStructure, name: string): Structure {
  const neighboursOf = neighbourFinder(file, SAME_POSITION);
  const unused = ELEMENTS.keys();
  const standIns = new Map<string, string | undefined>();
  const sites = file.sites.flatMap(({ position }, atom) => {
    const sharing = [atom, ...neighboursOf(atom).map(({ index }) => index)];
    if (sharing.some((index) => index < atom)) return [];
    const mixture = sharing
      .map((index) => defined(file.sites[index]))
      .map((site) => site.element + site.occupancy)
      .sort()
      .join();
    const element = standIns.get(mixture) ?? unused.next().value;
    if (!element)
      throw new Rejection(`${name} has more than the limit of ${ELEMENTS.size} kinds of partly occupied site.`);
    standIns.set(mixture, element);
    return [{ element, position }];
  });
  return { lattice: file.lattice, sites };
}

/** Where it is a close call, spglib decides, because the numbers that databases quote are its. */
async function reportedSpaceGroup(structure: Structure, { python, signal }: ReadingContext): Promise<number> {
  const { number, isClearCut } = spaceGroupOf(structure, REPORTING_TOLERANCE);
  const { lattice, sites } = structure;
  if (isClearCut || sites.length > LARGEST_CLOSE_CALL) return number;
  const cell = [lattice, sites.map((site) => site.position), sites.map((site) => elementOf(site.element).number)];
  const request = { cell, tolerance: REPORTING_TOLERANCE };
  return (await python.call('space_group', request, z.int().nullable(), signal)) ?? number;
}

export async function describeStructure(
  file: FileStructure,
  name: string,
  context: ReadingContext,
): Promise<FileDescription> {
  const ordered = isOrdered(file);
  if (ordered)
    refuseOverlap(
      file,
      name,
      'Correct their positions or the cell.',
      file.sites.map((site) => site.label),
    );
  const structure = ordered ? bare(file) : averageStructure(file, name);
  const isotopes = new Set(file.sites.filter((site) => site.element === 'H').map((site) => site.isotope));
  const hydrogen = (isotopes.size === 1 && [...isotopes][0]) || 'H';
  return {
    formula: formatFormula(reduced(cellComposition(file))).replace(/H(?![a-z])/, hydrogen),
    sites: structure.sites.length,
    volume: volumeOf(file.lattice),
    spaceGroup: await reportedSpaceGroup(structure, context),
    ordered,
    ...(formulaConflict(file) && { declaredFormula: file.declared?.formula }),
  };
}

/** Describes each file in turn. One that is refused does not stop the rest. */
export async function describeEach(contents: { name: string; base64: string }[], context: ReadingContext) {
  const outcomes: z.infer<typeof describeFiles.output> = [];
  for (const { name, base64 } of contents) {
    // Lets a cancellation, and the heartbeat of a worker, through.
    await setImmediate();
    context.signal.throwIfAborted();
    try {
      outcomes.push(
        await describeStructure(await readStructure(name, Buffer.from(base64, 'base64'), context), name, context),
      );
    } catch (error) {
      if (!(error instanceof SolidoError)) throw error;
      outcomes.push({ status: error instanceof Rejection ? 'rejected' : 'failed', reason: error.message });
    }
  }
  return outcomes;
}
