import { formatFormula, reduced } from '#lib/crystal/formula.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { calculationCell } from './calculation-cell.ts';
import type { Searcher } from './databases/database.ts';
import { buildEntry } from './library/build.ts';
import { chooseEntry, entriesAllowed, listPhases, substanceNamed } from './library/lookup.ts';
import { onPrototype } from './library/prototypes.ts';

type Request = Pick<MaterialRequest, 'formula' | 'phase' | 'lattice' | 'source' | 'id'>;

/** With no source named, the order is the library, then a named prototype, then the databases. */
export async function findAnywhere(request: Request, searcher: Searcher): Promise<ResolvedMaterial> {
  const { formula, phase, lattice, source, id } = request;
  const inDatabases = async () => (await import('./databases/search.ts')).searchDatabases(request, searcher);
  if (id !== undefined || (source !== undefined && source.toLowerCase() !== 'library')) return inDatabases();
  if (formula === undefined)
    throw new Rejection('A material needs a "formula", a "file" or an "id". Which material is meant?');

  const substance = substanceNamed(formula);
  if (substance.mineral || entriesAllowed(substance, phase).length > 0)
    return findInLibrary({ formula, phase, lattice });
  const built = phase === undefined ? undefined : onPrototype(substance.composition, phase);
  if (built) {
    const composition = reduced(substance.composition);
    const name = formatFormula(composition);
    const cell = calculationCell(
      built.structure,
      standardise(built.structure, Object.keys(composition)),
      name,
      lattice,
    );
    return {
      formula: name,
      phase: built.phase,
      known: {},
      ...cell,
      latticeGuessed: !lattice,
      provenance: [built.description, ...cell.provenance],
    };
  }
  if (source !== undefined) return findInLibrary({ formula, phase, lattice });

  return inDatabases().catch((error) => {
    if (!(error instanceof Rejection)) throw error;
    const library =
      substance.entries.length > 0
        ? `The built-in library has no phase "${phase}" of ${formula}, only ${listPhases(substance.entries)}.`
        : `${formula} is not in the built-in library.`;
    throw new Rejection(`${library} ${error.message}`);
  });
}

export function findInLibrary(request: Pick<Request, 'phase' | 'lattice'> & { formula: string }): ResolvedMaterial {
  const { entry, reason } = chooseEntry(request.formula, request.phase);
  const { formula, phase, known, source } = entry;
  const structure = buildEntry(entry);
  const cell = calculationCell(
    structure,
    standardise(structure, Object.keys(entry.composition)),
    formula,
    request.lattice,
  );
  const origin = `${formula} (${phase}) comes from the built-in library, with lattice data from ${source}.`;
  return { formula, phase, known, ...cell, provenance: [origin, reason, ...cell.provenance] };
}
