import { ELEMENTS } from '#lib/crystal/elements.ts';
import { formatFormula, reduced } from '#lib/crystal/formula.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { analyseSymmetry } from '#lib/crystal/moyo.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { FileDescription } from '#lib/tasks/geometry.ts';
import { cellComposition, formulaConflict, isOrdered } from './contents.ts';
import { SAME_POSITION } from './formats/cif-symmetry.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { refuseOverlap } from './overlap.ts';

/** In Å: the tolerance that structure databases commonly quote space groups at. */
const REPORTING_TOLERANCE = 0.01;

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

export function describeStructure(file: FileStructure, name: string): FileDescription {
  const ordered = isOrdered(file);
  if (ordered)
    refuseOverlap(
      file,
      name,
      'Correct their positions or the cell.',
      file.sites.map((site) => site.label),
    );
  const structure = ordered ? file : averageStructure(file, name);
  const isotopes = new Set(file.sites.filter((site) => site.element === 'H').map((site) => site.isotope));
  const hydrogen = (isotopes.size === 1 && [...isotopes][0]) || 'H';
  return {
    formula: formatFormula(reduced(cellComposition(file))).replace(/H(?![a-z])/, hydrogen),
    sites: structure.sites.length,
    volume: volumeOf(file.lattice),
    spaceGroup: analyseSymmetry(structure, REPORTING_TOLERANCE).spaceGroup,
    ordered,
    ...(formulaConflict(file) && { declaredFormula: file.declared?.formula }),
  };
}
