import { expect, test } from '@jest/globals';
import type { CatalogueEntry } from '../../lib/study/material.ts';
import { LONGEST_REQUEST, readRequest } from '../../services/planner/reader/read.ts';
import type { RecipeWords } from '../../services/planner/reader/vocabulary.ts';
import { recipes } from './reading.ts';

const entry = (formula: string, phase: string, more: Partial<CatalogueEntry> = {}): CatalogueEntry => ({
  formula,
  phase,
  phaseAliases: [],
  names: [],
  minerals: [],
  isDefault: true,
  ...more,
});
const catalogue = [entry('Fe', 'bcc', { phaseAliases: ['alpha'] }), entry('SiN', 'a'), entry('SIn', 'b')];
const read = (request: string, own: { name: string; words: RecipeWords }[] = recipes) =>
  readRequest(request, { attachments: [], catalogue, recipes: own });

test('shows what it understood, in the words that were typed', () => {
  expect(read('Please find the bulk modulus of α-iron with vdW, at a cutoff of 30 Ha').understood).toEqual([
    { phrase: 'bulk modulus', meaning: 'bulk modulus' },
    { phrase: 'α-iron', meaning: 'Fe (bcc) from the library' },
    { phrase: 'vdW', meaning: 'D3(BJ) dispersion' },
    { phrase: '30 Ha', meaning: 'wavefunction cutoff: 60 Ry' },
  ]);
});

test('a recipe needs only its own words', () => {
  const words: RecipeWords = {
    offers: 'phonons',
    properties: [{ name: 'phonons', phrases: 'phonon [dispersion]' }],
    flags: [{ phrases: 'sum rule', meaning: 'the acoustic sum rule', sets: { sumRule: true } }],
    quantities: [
      {
        name: 'displacement',
        labels: 'displacement',
        unit: 'Å',
        shapes: ['single'],
        read: ({ values }) => ({ displacement: values[0] }),
      },
    ],
    reportsIn: [],
  };
  const request = 'Relax Fe, then phonons with 2 pm displacements and the sum rule';
  expect(() => read(request)).toThrow('There is no recipe for "phonons"');
  expect(read(request, [...recipes, { name: 'phonons', words }]).study.steps).toEqual([
    { recipe: 'relax', id: 'relax' },
    { recipe: 'phonons', from: 'relax', options: { displacement: 0.02, sumRule: true } },
  ]);
});

test('names the property that it cannot compute, and lists those that it can', () => {
  expect(() => read('the Curie temperature of iron')).toThrow(/"Curie temperature".*bulk modulus.*band gap.*\?$/);
});

test('suggests a spelling', () => {
  expect(() => read('bulk modulus of magnesum')).toThrow('Did you mean "magnesium"?');
});

test('asks when a lower-case formula has two readings', () => {
  expect(() => read('energy of sin')).toThrow('"sin" could be "SiN" or "SIn"');
});

test('passes on a formula or phase that the library lacks', () => {
  expect(read('energy of hcp Fe and Ca(OH)₂').study.materials).toEqual([
    { formula: 'Fe', phase: 'hcp' },
    { formula: 'Ca(OH)2' },
  ]);
});

test('refuses an empty request, and those past its limits', () => {
  expect(() => read(' \n')).toThrow('The request is empty');
  expect(() => read('energy of Fe'.padEnd(LONGEST_REQUEST + 1))).toThrow(`the limit is ${LONGEST_REQUEST}`);
  expect(() => read('relax Fe then '.repeat(60))).toThrow('over 100 materials');
  expect(() => read('relax Fe from 0 to 100 GPa in steps of 1')).toThrow('over 24 combinations');
});

test('says that a ground state is only the usual phase, relaxed', () => {
  const phases = [entry('Fe', 'bcc'), entry('Fe', 'fcc', { isDefault: false })];
  const { understood } = readRequest('ground state structure of Fe', { attachments: [], catalogue: phases, recipes });
  expect(understood.map(({ meaning }) => meaning)).toEqual([
    'relaxation of this phase; no other phase is searched for',
    'Fe (bcc, its usual phase) from the library',
  ]);
});

test('names a material after each of its lattice constants', () => {
  expect(read('energy of Fe at a = 2.8 and 2.9 Å').study.materials.map(({ name }) => name)).toEqual([
    'Fe-a2.8',
    'Fe-a2.9',
  ]);
});
