import { Rejection } from '#lib/errors.ts';
import type { RecipeWords } from '../../reader/vocabulary.ts';

const PART = '(total|projected|partial|[orbital|element|atom|site] (projected|resolved))';
const FERMI = '(fermi [level|energy]|ef|e f)';

export const words: RecipeWords = {
  offers: 'density of states',
  properties: [
    {
      name: 'density of states, with projections',
      phrases: `[${PART} [and ${PART}]] [electronic] (density of state|dos|pdos|tdos) [at ${FERMI}]`,
    },
    { name: 'Fermi energy', phrases: 'fermi (energy|level)' },
  ],
  quantities: [
    {
      name: 'energy window',
      labels: '[energy] (window|range)',
      unit: 'eV',
      shapes: ['range'],
      unlabelled: [-200, 30],
      read({ values, step }) {
        if (step !== undefined) throw new Rejection('The energy step of a density of states is fixed. Leave it out.');
        return { window: values };
      },
    },
    {
      name: 'energy window, either way',
      labels: 'within',
      unit: 'eV',
      shapes: ['single'],
      read: ({ values: [reach = 0] }) => ({ window: [-reach, reach] }),
    },
  ],
  filler: `[orbital|atomic] projection | projected | onto | orbital [contribution|character] | contribution | nscf
    | (resolved|broken down|decomposed) | (around|about|near|relative to|of|from) (${FERMI}|vbm|valence band maximum)
    | s , p [,] [and] d | s and p | (s|p|d|f) (orbital|state|electron|band)`,
  reportsIn: ['eV', 'μB'],
  includes: [{ property: 'self-consistent calculation' }],
  start: { given: { geometry: 'as-given' }, relaxed: { geometry: 'relaxed' } },
  needsElectrons: true,
};
