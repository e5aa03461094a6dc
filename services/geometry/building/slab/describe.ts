import { compositionOf, formatFormula, sameComposition } from '#lib/crystal/formula.ts';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { counted } from '../cells.ts';
import { type Bulk, compositionIn, type Termination } from './terminations.ts';

/** In Å. */
const POLAR_SHIFT = 0.01;

/** Charges that sum to zero give a dipole only if the elements' mean heights differ. */
function separationOfElements({ lattice, sites }: Structure): number {
  const means = [...Map.groupBy(sites, (site) => site.element).values()].map(
    (own) => (lattice[2][2] * own.reduce((sum, site) => sum + site.position[2], 0)) / own.length,
  );
  return Math.max(...means) - Math.min(...means);
}

export function describeBalance(bulk: Bulk, slab: Structure, isSymmetric: boolean): string {
  const isStoichiometric = sameComposition(compositionOf(slab), compositionOf(bulk.cell));
  const kind = `It is ${isStoichiometric ? '' : 'not '}stoichiometric, ${isSymmetric ? 'symmetric (its faces are equivalent)' : 'asymmetric (its faces differ)'}`;
  const separation = separationOfElements(slab);
  if (isSymmetric || separation < POLAR_SHIFT) return `${kind} and non-polar.`;
  // With two elements no charges can cancel. With more they can, as the formal ones do in SrTiO₃ (100).
  const caveat = elementsOf(slab).length > 2 ? ', a weak one if its planes are formally neutral' : '';
  return `${kind} and polar: the mean heights of its elements differ by up to ${separation.toFixed(2)} Å, so expect a dipole across it${caveat}.`;
}

export function describeCut(bulk: Bulk, { broken }: Termination): string {
  const bonds = [...broken].map(([kind, count]) => counted(count, `${kind} bond`)).sort();
  const cut = `The top cut breaks ${bonds.join(', ') || 'no bonds'} in each smallest surface cell.`;
  const whole = bulk.groups.filter(({ members }) => members.length > 1);
  const formulas = [...new Set(whole.map((group) => formatFormula(compositionIn(bulk, [group]))))];
  if (formulas.length === 0) return cut;
  return `${cut} ${formulas.sort().join(' and ')} groups are kept whole, and each counts in the plane of its centre.`;
}
