import { afterAll, expect, jest, test } from '@jest/globals';
import { compositionOf, parseFormula } from '../../lib/crystal/formula.ts';
import { norm, subtract } from '../../lib/crystal/vector.ts';
import { TABLE } from '../../services/geometry/building/molecule/table.ts';
import { builders, molecule, reference, shellOf } from './crystals.ts';

jest.setTimeout(600_000);
afterAll(builders.close);

test("the table's molecules have their formulas, and the shapes of the G2 set", async () => {
  for (const formula of TABLE.flatMap(({ formulas }) => formulas)) {
    expect(compositionOf((await molecule(formula)).structure)).toEqual(parseFormula(formula));
  }
  const shared =
    'H2 N2 O2 F2 S2 Cl2 CO NO SO CN OH SH NH CH HF HCl H2O H2S CO2 NO2 SO2 O3 NH2 CH2 HCO N2O HCN NH3 CH3 CH4'.split(
      ' ',
    );
  const g2 = await reference(
    'g2_distances',
    shared.map((formula) => ({ H2S: 'SH2', CH2: 'CH2_s3B1d' })[formula] ?? formula),
  );
  for (const [index, formula] of shared.entries()) {
    const { atoms } = TABLE.find(({ formulas }) => formulas.includes(formula)).molecule;
    const distances = atoms.flatMap((a) => atoms.map((b) => norm(subtract(a.place, b.place)))).sort((a, b) => a - b);
    // G2's geometries are calculated, by MP2.
    expect([formula, distances.every((distance, i) => Math.abs(distance - g2[index][i]) <= 0.04 * distance)]).toEqual([
      formula,
      true,
    ]);
  }
});

test('diborane has two bridging hydrogens', async () => {
  const { structure } = await molecule('B2H6');
  expect(shellOf(structure, 0, 1.5)).toEqual([1.2, 1.2, 1.32, 1.32].map((length) => expect.closeTo(length, 3)));
});

test('a name, a formula and any SMILES of one molecule give one geometry', async () => {
  const { structure, formula, hasVacuum } = await molecule('ethanol');
  expect([formula, hasVacuum]).toEqual(['C2H6O', true]);
  for (const text of ['C2H5OH', 'CCO', 'OCC']) expect((await molecule(text)).structure).toEqual(structure);
  expect(shellOf(structure, 2, 1.6)).toEqual([expect.closeTo(0.97, 1), expect.closeTo(1.42, 1)]);
  expect(shellOf(structure, 0, 11.9)).toHaveLength(8);
});

test.each([
  ['O2', false, 'O2', 'ferromagnetic'],
  ['O=O', true, 'O2', 'ferromagnetic'],
  ['O', false, 'O', 'ferromagnetic'],
  ['O', true, 'H2O', 'none'],
  ['CO', false, 'CO', 'none'],
  ['CO', true, 'CH4O', 'none'],
  ['H₂O', false, 'H2O', 'none'],
  ['Carbon  Dioxide ', false, 'CO2', 'none'],
  ['Ar', false, 'Ar', 'none'],
  ['[Fe]', false, 'Fe', 'ferromagnetic'],
  ['C[CH2]', false, 'C2H5', 'ferromagnetic'],
  ['CCl4', false, 'CCl4', 'none'],
  ['c1ccccc1', false, 'C6H6', 'none'],
])('%s (SMILES: %s) is %s, with magnetism %s', async (text, smiles, formula, magnetism) => {
  expect(await molecule(text, smiles)).toMatchObject({ formula, known: { magnetism } });
});

test.each([
  ['C2H6O', /Which molecule is meant/],
  ['CS', /Which molecule is meant/],
  ['OH-', /is an ion/],
  ['SO₄²⁻', /is an ion/],
  ['CC(=O)[O-]', /is an ion/],
  ['[Na+].[Cl-]', /salt or a mixture/],
  ['no such thing', /OPSIN/],
  ['C'.repeat(120), /limit is 300/],
  [' ', /No molecule/],
])('%s is refused', (text, message) => expect(molecule(text)).rejects.toThrow(message));
