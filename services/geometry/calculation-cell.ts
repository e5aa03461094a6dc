import { hasVacuum } from '#lib/crystal/contacts.ts';
import { rightHanded } from '#lib/crystal/handedness.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import type { StandardCells } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import { type LatticeOverride, overrideLattice } from './lattice-override.ts';

type CalculationCell = Pick<ResolvedMaterial, 'structure' | 'symmetry' | 'hasVacuum' | 'provenance'>;

const atoms = ({ sites }: Structure) => (sites.length === 1 ? '1 atom' : `${sites.length} atoms`);

/** The cell to calculate with, from a structure of any source and its standard cells. */
export function calculationCell(
  given: Structure,
  standard: StandardCells,
  formula: string,
  lattice: LatticeOverride = {},
): CalculationCell {
  const isOverridden = Object.values(lattice).some((length) => length !== undefined);
  const vacuum = hasVacuum(given);
  if (vacuum || given.sites.some((site) => site.fixed?.includes(true))) {
    const feature = vacuum ? 'vacuum' : 'fixed atoms';
    if (isOverridden) {
      throw new Rejection(
        `This ${formula} structure has ${feature}, so its cell is kept as given and lattice lengths cannot be set. Change them in the file.`,
      );
    }
    return {
      structure: rightHanded(given),
      symmetry: standard.symmetry,
      hasVacuum: vacuum,
      provenance: [`It has ${feature}, so its cell of ${atoms(given)} is kept as given, and is not symmetrised.`],
    };
  }

  const { cells, provenance } = isOverridden
    ? overrideLattice(standard, lattice, formula)
    : { cells: standard, provenance: [] };
  const { symbol, spaceGroup, tolerance } = cells.symmetry;
  return {
    structure: cells.primitive,
    symmetry: cells.symmetry,
    hasVacuum: isOverridden && hasVacuum(cells.primitive),
    provenance: [
      ...provenance,
      `Its space group is ${symbol} (no. ${spaceGroup}) within ${tolerance} Å. The source's cell of ${atoms(given)} was made exactly symmetric, and calculations use the standard primitive cell, of ${atoms(cells.primitive)}.`,
    ],
  };
}
