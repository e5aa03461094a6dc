import type { Composition } from '#lib/crystal/formula.ts';

/** Formulas that chemists write for one molecule only, with its SMILES. */
const CUSTOMARY = new Map(
  Object.entries({
    'C2H2 HCCH': 'C#C',
    'C2H4 CH2CH2': 'C=C',
    'C2H5 CH3CH2': 'C[CH2]',
    'C2H6 CH3CH3': 'CC',
    C3H8: 'CCC',
    C6H6: 'c1ccccc1',
    'CH2O H2CO HCHO': 'C=O',
    'CH3OH CH4O': 'CO',
    'CH3O OCH3': 'C[O]',
    CH2OH: '[CH2]O',
    COH: '[C]O',
    'COOH HOCO': 'O=[C]O',
    'HCOO OCHO': 'O=C[O]',
    HCOOH: 'O=CO',
    'C2H5OH CH3CH2OH': 'CCO',
    CH3OCH3: 'COC',
    CH3CHO: 'CC=O',
    CH3COOH: 'CC(=O)O',
    CH3COCH3: 'CC(=O)C',
    CH3CN: 'CC#N',
    CH3NH2: 'CN',
    'H2O2 HOOH': 'OO',
    'N2H NNH': '[N]=N',
    N2H4: 'NN',
    HNO3: 'O[N+](=O)[O-]',
    H2SO4: 'OS(=O)(=O)O',
    H3PO4: 'OP(=O)(O)O',
    CS2: 'S=C=S',
    S8: 'S1SSSSSSS1',
  }).flatMap(([formulas, smiles]) => formulas.split(' ').map((formula) => [formula, smiles] as const)),
);

const VALENCES: Composition = { B: 3, C: 4, N: 3, O: 2, Si: 4, P: 3, S: 2, Ge: 4, As: 3, Se: 2 };
const LIGANDS = ['H', 'F', 'Cl', 'Br', 'I'];

/** The SMILES of a formula that leaves no doubt: a customary one, or one centre whose valence H and halogens fill. */
export function smilesOf(formula: string, composition: Composition): string | undefined {
  if (CUSTOMARY.has(formula)) return CUSTOMARY.get(formula);
  const entries = Object.entries(composition);
  const [centre, ...others] = entries.filter(([element]) => !LIGANDS.includes(element));
  const ligands = entries.filter(([element]) => LIGANDS.includes(element));
  const bonds = ligands.reduce((sum, [, count]) => sum + count, 0);
  const isWhole = ligands.every(([, count]) => Number.isInteger(count));
  if (centre?.[1] !== 1 || others.length > 0 || !isWhole || VALENCES[centre[0]] !== bonds) return undefined;
  return `[${centre[0]}]${ligands.map(([element, count]) => `([${element}])`.repeat(count)).join('')}`;
}
