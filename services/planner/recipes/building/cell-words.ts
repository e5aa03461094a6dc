import { Rejection } from '#lib/errors.ts';
import type { Form, Options, RecipeWords } from '../../reader/vocabulary.ts';
import { SPOILS_DIRECTNESS } from './spoilt-words.ts';

const SUPERCELL = '(supercell|super cell)';

export const supercell: RecipeWords = {
  offers: 'supercells',
  builds: { rank: 4, spoils: [SPOILS_DIRECTNESS] },
  properties: [{ name: 'supercell', phrases: '' }],
  forms: [
    {
      phrases: `$triple (${SUPERCELL}|[unit] cell) | ${SUPERCELL} [of] [size] $triple | $triple (times|repeat|repetition)
        | (repeat|replicate|tile) (it|cell) $triple [times] | (repeated|replicated) $triple [times]`,
      implies: 'supercell',
      meaning: ({ triple }) => `a ${triple.join('×')} supercell`,
      read: ({ triple }) => ({ repeats: triple }),
    },
    {
      phrases: '$triple',
      justBefore: `[conventional|primitive|cubic|bcc|fcc|hcp] [$formula] ${SUPERCELL}`,
      implies: 'supercell',
      meaning: ({ triple }) => `a ${triple.join('×')} supercell`,
      read: ({ triple }) => ({ repeats: triple }),
    },
    { phrases: SUPERCELL, implies: 'supercell', meaning: () => 'a supercell', read: () => ({}) },
  ],
  flags: (['primitive', 'conventional'] as const).map((of) => ({
    phrases: `${of} [[unit] cell]`,
    meaning: `repeats of the ${of} cell`,
    sets: { of },
  })),
  quantities: [
    {
      name: 'supercell',
      labels: '',
      unit: 'mesh',
      shapes: ['single', 'list'],
      unlabelled: [1, 50],
      read: ({ values }) => values.flatMap((_, at) => (at % 3 === 0 ? [{ repeats: values.slice(at, at + 3) }] : [])),
    },
  ],
  reportsIn: [],
  complete(step) {
    if (!step.options.repeats) throw new Rejection('How large is the supercell? Write it as in "a 2x2x2 supercell".');
    return step;
  },
};

const AMOUNT = '[by|of|to] $percents';
const AXIS = '(along [its] $axis [axis|direction] | (in|on) [its] $axis (axis|direction))';

/** Words for a strain, and the sign that they give it. */
const SENSES = [
  ['strain | strained | straining', 0],
  ['tensile strain | tension | stretch | stretched | stretching | elongate | elongated', 1],
  ['compressive strain | compressively strained', -1],
] as const;

const sized = (sign: number, percents: number[]) => ({ percents: percents.map((value) => value * (sign || 1)), sign });
const described = (sign: number, percents: number[]) => `a strain of ${sized(sign, percents).percents.join(', ')}%`;

function sizeForm(phrases: string, sign: number, more: { implies?: string; before?: string } = {}): Form {
  return {
    ...more,
    phrases,
    meaning: ({ percents }) => described(sign, percents),
    read({ percents }) {
      if (sign && percents.some((value) => value < 0)) {
        throw new Rejection('Is the strain tensile or compressive? Give it a sign or a word, and not both.');
      }
      return percents.map((percent) => ({ percent, ...(sign && { sign }) }));
    },
  };
}

const direction = (phrases: string, meaning: string, along: string): Form => ({
  phrases,
  meaning: () => meaning,
  read: () => ({ along }),
});

function strainOptions({ percent, sign = 1, along, isUniaxial }: Options): Options {
  if (typeof percent !== 'number') throw new Rejection('How large is the strain? Write it as in "by 2% along c".');
  if (sign === -1 && percent < 0) throw new Rejection('Is the strain compressive? Give a sign or a word, not both.');
  const size = percent * Number(sign);
  if (typeof along !== 'string' || (isUniaxial && along.length > 1)) {
    throw new Rejection(
      'Along what is the strain? Say "along c" (or a or b), "biaxial" for a and b, "along all axes" or "in volume".',
    );
  }
  return along === 'volume' ? { volume: size } : { axes: [...'abc'].map((axis) => (along.includes(axis) ? size : 0)) };
}

const KIND = '(uniaxial|uniaxially|biaxial|biaxially|in plane|volumetric)';
const DIRECTED = `${AXIS} | ${KIND} | along (all|every|each)`;

export const strain: RecipeWords = {
  offers: 'strained cells',
  builds: {
    rank: 2,
    fixesCell: true,
    spoils: [
      {
        words: /modul|equation of state|eos|stiff|stable/i,
        why: 'That is a property of the relaxed cell, and would undo the strain. Ask for it without the strain.',
      },
    ],
  },
  properties: [{ name: 'strain', phrases: '' }],
  forms: [
    ...SENSES.flatMap(([phrases, sign]): Form[] => [
      sizeForm(`$percents (${phrases}) | (${phrases}) [it|them] ${AMOUNT}`, sign, { implies: 'strain' }),
      {
        phrases,
        // An equation of state strains cells too, over a range.
        before: `by $percents | ${DIRECTED}`,
        justBefore: '$formula',
        implies: 'strain',
        meaning: () => ['a compressive strain', 'a strain', 'a tensile strain'][sign + 1] ?? '',
        read: () => (sign ? { sign } : {}),
      },
    ]),
    ...(['compress | compressed | compression', 'expand | expanded'] as const).map(
      (phrases, at): Form => ({
        phrases,
        before: `by $percents (${DIRECTED}|in volume) | ${AXIS}`,
        implies: 'strain',
        meaning: () => (at ? 'a tensile strain' : 'a compressive strain'),
        read: () => ({ sign: at ? 1 : -1 }),
      }),
    ),
    ...(['compress|reduce|shrink', 'strain', 'expand|increase'] as const).map(
      (verbs, at): Form => ({
        phrases: `(${verbs}) [its] [cell] volume`,
        before: 'by $percents',
        implies: 'strain',
        meaning: () => ['a smaller volume', 'a strain of the volume', 'a larger volume'][at] ?? '',
        read: () => ({ along: 'volume', ...(at !== 1 && { sign: at - 1 }) }),
      }),
    ),
    { phrases: AXIS, meaning: ({ axis }) => `along ${'abc'[axis]}`, read: ({ axis }) => ({ along: 'abc'[axis] }) },
    direction('along a and b | biaxial | biaxially | in plane | in ab plane', 'along a and b', 'ab'),
    direction('along (all [three]|every|each) (axes|axis|direction)', 'along a, b and c', 'abc'),
    ...(
      [
        ['biaxial | in plane', { along: 'ab' }],
        ['uniaxial', { isUniaxial: true }],
        ['volumetric | volume', { along: 'volume' }],
      ] as const
    ).flatMap(([kind, sets]) =>
      (['', 'tensile', 'compressive'] as const).map(
        (word): Form => ({
          phrases: `(${word} (${kind}) | (${kind}) ${word}) strain ${AMOUNT} | $percents (${word} (${kind}) | (${kind}) ${word}) strain`,
          implies: 'strain',
          meaning: ({ percents }) => `${described(word === 'compressive' ? -1 : 0, percents)}, ${kind.split(' |')[0]}`,
          read: ({ percents }) =>
            percents.map((percent) => ({ percent, ...sets, sign: word === 'compressive' ? -1 : 1 })),
        }),
      ),
    ),
  ],
  flags: [
    { phrases: 'in volume | volumetric | volumetrically', meaning: 'of the volume', sets: { along: 'volume' } },
    { phrases: 'uniaxial | uniaxially', meaning: 'along one axis', sets: { isUniaxial: true } },
  ],
  quantities: [
    {
      name: 'strain',
      labels: '',
      unit: '%',
      shapes: ['single', 'list'],
      unlabelled: [-50, 100],
      after: 'by',
      read: ({ values }) => values.map((percent) => ({ percent })),
    },
  ],
  reportsIn: [],
  complete: (step) => ({ ...step, options: strainOptions(step.options) }),
};
