/** What the sites of a file add up to, and how that compares with what the file says of itself. */
import { type Composition, formatFormula, parseFormula, sameComposition, totalOf } from '#lib/crystal/formula.ts';
import { parseFraction } from '#lib/crystal/operations.ts';
import { Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure } from './formats/file-structure.ts';
import { capitalised } from './formats/species.ts';
import { inCustomaryOrder } from './formula-order.ts';

export const isFull = (site: FileSite): boolean => Math.abs(site.occupancy - 1) < 1e-4;
export const isOrdered = ({ sites }: FileStructure): boolean => sites.every(isFull);

/** Atoms per cell, weighted by occupancy. */
export function cellComposition({ sites }: FileStructure): Composition {
  const sums: Composition = {};
  for (const site of sites) sums[site.element] = (sums[site.element] ?? 0) + (isFull(site) ? 1 : site.occupancy);
  return inCustomaryOrder(
    Object.fromEntries(Object.entries(sums).map(([element, sum]) => [element, Number(sum.toFixed(4))])),
  );
}

/** What a formula such as "Al.34 Fe1/3 D2 O" may mean: as written, and with the letter case of "SI O2" mended. */
export function declaredReadings(formula: string): Composition[] {
  if (!formula) return [];
  return [formula, formula.replace(/\b[a-z]{1,2}(?![a-z])/gi, capitalised)].flatMap((text) => {
    const plain = text
      .replace(/[DT](?![a-z])/g, 'H')
      .replace(/\d*\.\d+|\d+\/\d+|\d+\./g, (amount) => parseFraction(amount).toFixed(6))
      .replace(/[A-Z][a-z]?0+(\.0+)?(?![\d.])|\s/g, '');
    try {
      return [parseFormula(plain)];
    } catch (error) {
      if (error instanceof Rejection) return [];
      throw error;
    }
  });
}

/** A sentence naming both, if the declared formula is not that of the sites. */
export function formulaConflict(structure: FileStructure): string | undefined {
  const { formula = '', units } = structure.declared ?? {};
  const readings = declaredReadings(formula);
  if (readings.length === 0) return undefined;
  const actual = cellComposition(structure);
  const isExact = (reading: Composition) => isOrdered(structure) && Object.values(reading).every(Number.isInteger);
  const match = readings.find((reading) => sameComposition(reading, actual, isExact(reading) ? 1e-9 : 0.002));
  if (!match) return `It declares the formula ${formula}, but its sites add up to ${formatFormula(actual)}.`;
  // Some programs write the whole cell's formula beside the Z of the reduced one.
  const copies = totalOf(actual) / totalOf(match);
  if (!units || [units, 1].some((expected) => Math.abs(copies / expected - 1) < 0.01)) return undefined;
  return `It declares ${units} units of ${formula} in the cell, but its sites add up to ${formatFormula(actual)}.`;
}
