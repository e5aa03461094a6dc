import { type Composition, formatFormula, reduced, sameComposition } from '#lib/crystal/formula.ts';
import { rightHanded } from '#lib/crystal/handedness.ts';
import { bare, isMagnetic, orderOfMoments } from '#lib/crystal/moments.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { type StandardCells, SYMMETRY_TOLERANCE, standardise } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import type { KnownTraits, ResolvedMaterial } from '#lib/study/material.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { calculationCell } from './calculation-cell.ts';
import { cellComposition } from './contents.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { symmetryToleranceOf } from './formats/precision.ts';
import { entriesWith } from './library/entries.ts';
import { entriesAllowed, substanceNamed } from './library/lookup.ts';
import { hasStructureOf, matchingEntry, prototypesOf } from './library/recognise.ts';
import { orderedStructure, refuseObliqueConstraints } from './ordered-structure.ts';

type Request = Pick<MaterialRequest, 'formula' | 'phase' | 'lattice'>;

function refuseOtherMaterial(
  { formula, phase }: Request,
  name: string,
  composition: Composition,
  cells: StandardCells,
): void {
  const held = formatFormula(composition);
  const substance =
    formula === undefined ? { composition, entries: entriesWith(composition) } : substanceNamed(formula);
  if (!sameComposition(substance.composition, composition)) {
    throw new Rejection(
      `${name} holds ${held}, but the request names ${formula}. Attach the right file, or correct the request.`,
    );
  }
  if (phase === undefined && !substance.mineral) return;

  const asked = [phase, formula ?? held].filter(Boolean).join(' ');
  const own = entriesAllowed(substance, phase);
  const expected = own.length > 0 || substance.mineral || !phase ? own : prototypesOf(phase, composition);
  if (expected.some((entry) => hasStructureOf(entry, cells))) return;
  const { symbol, spaceGroup } = cells.symmetry;
  const problem = expected[0]
    ? `It is not ${asked}, which has space group no. ${expected[0].spaceGroup}${expected[0].spaceGroup === spaceGroup ? ' too, but other sites' : ''}.`
    : `The built-in library has no ${asked} to check it against.`;
  throw new Rejection(
    `${name} holds ${held} in space group ${symbol} (no. ${spaceGroup}). ${problem} Name only the formula to use the file as it is.`,
  );
}

/** Moments in a file outrank the library, except that parallel ones are often only where a database's run started. */
function magnetismOf(structure: Structure, known: KnownTraits): { known: KnownTraits; notes: string[] } {
  const order = orderOfMoments(structure);
  if (!order) return { known, notes: [] };
  if (order === 'ferromagnetic' && ['antiferromagnetic', 'ferrimagnetic'].includes(known.magnetism ?? ''))
    return { known, notes: [`Its moments are parallel, but the material is known to be ${known.magnetism}.`] };
  return { known: { ...known, magnetism: order }, notes: [`Its moments make it ${order}.`] };
}

export function materialFromFile(file: FileStructure, name: string, request: Request): ResolvedMaterial {
  const { structure, notes } = orderedStructure(file, name);
  if (file.fixesAlongCell) refuseObliqueConstraints(structure, name, 'pw.x');
  if (file.charge) {
    throw new Rejection(
      `${name} has a net charge of ${file.charge} e, and Solido calculates only neutral cells. Remove the charge from the file if the neutral one is meant.`,
    );
  }
  const composition = reduced(cellComposition(file));
  const formula = formatFormula(composition);
  const tolerance = symmetryToleranceOf(file);
  if (tolerance > SYMMETRY_TOLERANCE)
    notes.push(
      `Its coordinates are rounded to three digits, so symmetry was sought within ${tolerance} Å, not ${SYMMETRY_TOLERANCE} Å.`,
    );
  const cells = standardise(structure, Object.keys(composition), tolerance);
  // A phase is an arrangement of atoms, whatever their moments and constraints.
  const isMarked = structure.sites.some((site) => site.fixed || isMagnetic(site));
  const atomsAlone = isMarked ? standardise(bare(structure), Object.keys(composition), tolerance) : cells;
  refuseOtherMaterial(request, name, composition, atomsAlone);
  if (cells.symmetry.spaceGroup !== atomsAlone.symmetry.spaceGroup)
    notes.push(
      `Its moments or constraints lower the space group from ${atomsAlone.symmetry.symbol}, that of the atoms alone.`,
    );

  const cell = calculationCell(structure, cells, formula, request.lattice);
  const entry = cell.hasVacuum ? undefined : matchingEntry(atomsAlone);
  const magnetism = magnetismOf(structure, entry?.known ?? {});
  const recognition = entry
    ? [`It has the formula and symmetry of the built-in library's ${entry.phase} ${formula}.`]
    : [];
  return {
    formula,
    ...(entry && { phase: entry.phase }),
    known: magnetism.known,
    ...cell,
    ...(!request.lattice && { givenCell: rightHanded(structure) }),
    provenance: [`${formula} was read from ${name}.`, ...notes, ...recognition, ...magnetism.notes, ...cell.provenance],
  };
}
