import { standardise } from '#lib/crystal/symmetry.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import { calculationCell } from './calculation-cell.ts';
import type { LatticeOverride } from './lattice-override.ts';
import { buildEntry } from './library/build.ts';
import { chooseEntry } from './library/lookup.ts';

export function findInLibrary(request: {
  formula: string;
  phase?: string;
  lattice?: LatticeOverride;
}): ResolvedMaterial {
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
