import { type Composition, formatFormula, reduced, sameComposition } from '#lib/crystal/formula.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { type StandardCells, standardise } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { calculationCell } from './calculation-cell.ts';
import { cellComposition } from './contents.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { entriesWith } from './library/entries.ts';
import { entriesAllowed, substanceNamed } from './library/lookup.ts';
import { hasStructureOf, matchingEntry, prototypesOf } from './library/recognise.ts';
import { orderedStructure } from './ordered-structure.ts';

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

/** A POSCAR fixes coordinates along cell vectors, pw.x along x, y and z. They agree if the free vectors span the free axes. */
function refuseObliqueConstraints({ lattice, sites }: Structure, name: string): void {
  const atom = sites.findIndex(({ fixed }) =>
    lattice.some((vector, i) => fixed && !fixed[i] && vector.some((entry, j) => fixed[j] && Math.abs(entry) > 1e-6)),
  );
  if (atom >= 0) {
    throw new Rejection(
      `Atom ${atom + 1} of ${name} may move only along cell vectors that are oblique to x, y and z, which pw.x cannot impose. Fix it wholly, or free it.`,
    );
  }
}

export function materialFromFile(file: FileStructure, name: string, request: Request): ResolvedMaterial {
  const { structure, notes } = orderedStructure(file, name);
  refuseObliqueConstraints(structure, name);
  const composition = reduced(cellComposition(file));
  const formula = formatFormula(composition);
  const cells = standardise(structure, Object.keys(composition));
  refuseOtherMaterial(request, name, composition, cells);

  const cell = calculationCell(structure, cells, formula, request.lattice);
  const entry = cell.hasVacuum ? undefined : matchingEntry(cells);
  const recognition = entry
    ? [`It has the formula and symmetry of the built-in library's ${entry.phase} ${formula}.`]
    : [];
  return {
    formula,
    ...(entry && { phase: entry.phase }),
    known: entry?.known ?? {},
    ...cell,
    provenance: [`${formula} was read from ${name}.`, ...notes, ...recognition, ...cell.provenance],
  };
}
