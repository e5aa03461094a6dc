import { elementsOf } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import type { Situation } from '#lib/tasks/dft-input.ts';
import { mostElectronegative } from './chemistry.ts';
import { AS_REQUESTED, type Ruling } from './rule.ts';

/** In eV, as the Materials Project has them: Jain et al., APL Mater. 1, 011002 (2013). */
const HUBBARD_U = {
  'V-3d': 3.25,
  'Cr-3d': 3.7,
  'Mn-3d': 3.9,
  'Fe-3d': 5.3,
  'Co-3d': 3.32,
  'Ni-3d': 6.2,
  'Mo-4d': 4.38,
  'W-5d': 6.2,
};

/** Nothing when the question does not arise. */
export function hubbard({ structure, method }: Situation): Ruling<Record<string, number> | undefined> | undefined {
  const elements = elementsOf(structure);
  const anion = mostElectronegative(elements);
  const manifolds = Object.entries(HUBBARD_U).filter(([manifold]) =>
    elements.some((element) => manifold.startsWith(`${element}-`)),
  );
  if ((anion !== 'O' && anion !== 'F') || manifolds.length === 0) {
    if (!method.hubbard) return undefined;
    throw new Rejection(
      `Solido has a Hubbard U only for oxides and fluorides of V, Cr, Mn, Fe, Co, Ni, Mo and W, not for ${elements.join('-')}. Do you want it without U?`,
    );
  }
  if (method.hubbard === false) return { value: undefined, shown: 'none', reason: AS_REQUESTED };
  return {
    value: Object.fromEntries(manifolds),
    shown: manifolds.map(([manifold, u]) => `${manifold} ${u} eV`).join(', '),
    reason: `PBE spreads the d electrons of these metals too far in ${anion === 'O' ? 'oxides' : 'fluorides'}. The values are the Materials Project's, on orthogonalised atomic orbitals.`,
  };
}
