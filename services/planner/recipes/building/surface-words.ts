import { Rejection } from '#lib/errors.ts';
import { MOLECULES } from '../../reader/english.ts';
import type { Form, RecipeWords } from '../../reader/vocabulary.ts';
import { SPOILS_BULK, SPOILS_ENERGY } from './spoilt-words.ts';

const SLAB = '(slab [model]|surface [slab|model]|facet)';
const LAYER = '[atomic] (layer|plane)';
const FIXED = '(fixed|frozen|constrained)';
const FIX = '(fix|fixing|freeze|freezing|constrain)';
const BOTTOM = '(bottom|lowest|lower|bottommost)';
const DISTINCT = '[symmetry|symmetrically] (distinct|inequivalent|unique)';
const INDEX = '[miller] (index|indices)';

const counted = (phrases: string, key: string, meaning: string, implies?: string): Form => ({
  phrases,
  implies,
  meaning: ({ count = 1 }) => `${meaning}: ${count}`,
  read: ({ count = 1 }) => ({ [key]: count }),
});

export const slab: RecipeWords = {
  offers: 'slabs',
  builds: { rank: 3, spoils: [SPOILS_ENERGY, SPOILS_BULK] },
  properties: [{ name: 'slab', phrases: '' }],
  forms: [
    {
      phrases: `[${INDEX}] $miller [oriented] | $indices ${SLAB} | ${INDEX} $indices`,
      implies: 'slab',
      clings: true,
      meaning: ({ miller, indices }) => `a slab of the (${(miller ?? indices).join(' ')}) surface`,
      read: ({ miller, indices }) => ({ miller: miller ?? indices }),
    },
    { phrases: SLAB, implies: 'slab', meaning: () => 'a slab', read: () => ({}) },
    counted(
      `(up to [max|maximum]|max|maximum) ${INDEX} [of|=] $count | ${INDEX} (up to|≤|< =|at most) $count`,
      'maxIndex',
      'every distinct facet up to the index',
      'slab',
    ),
    {
      phrases: `$counts ${LAYER} [thick]`,
      meaning: ({ counts }) => `atomic planes: ${counts.join(', ')}`,
      read: ({ counts }) => counts.map((layers) => ({ layers })),
    },
    counted(
      `[keep|keeping] (${BOTTOM} [$count]|$count ${BOTTOM}) ${LAYER} [are|is|kept|held] ${FIXED} | ${FIX} (${BOTTOM} [$count]|$count [${BOTTOM}]) ${LAYER}
        | $count ${FIXED} [${BOTTOM}] ${LAYER} | $count ${LAYER} ${FIXED} | ${BOTTOM} $count ${FIXED}`,
      'frozenLayers',
      'planes fixed at the bottom',
    ),
    {
      phrases: '$formula (terminated|termination) | (terminated (by|with|in)|termination) $formula',
      meaning: ({ formula }) => `${formula} in the top plane`,
      read: ({ formula }) => ({ termination: formula }),
    },
    {
      phrases: '$pair [[surface] (supercell|[unit] cell)]',
      meaning: ({ pair }) => `${pair.join('×')} surface cells`,
      read: ({ pair }) => ({ repeats: pair }),
    },
  ],
  quantities: [
    {
      name: 'vacuum',
      labels: 'vacuum [gap|layer|spacing|thickness|region]',
      unit: 'Å',
      shapes: ['single', 'list'],
      read: ({ values }) => values.map((vacuum) => ({ vacuum })),
    },
  ],
  filler: `cut | cleave | enumerate | ${DISTINCT} | [each|every] [${DISTINCT}|possible] termination | every | each`,
  reportsIn: [],
  complete(step) {
    if (Boolean(step.options.miller) === Boolean(step.options.maxIndex)) {
      throw new Rejection('Which surface? Give either its indices, as in "Pt(111)", or "up to Miller index 2".');
    }
    return step;
  },
};

const SITES = {
  top: 'top|atop|on top|ontop',
  bridge: 'bridge',
  hollow: 'hollow',
  fcc: 'fcc [hollow]',
  hcp: 'hcp [hollow]',
};
const ADSORBED = '[one|single] $molecules [molecule|atom|adatom|radical]';

export const adsorbate: RecipeWords = {
  offers: 'adsorbates on slabs',
  builds: {
    rank: 6,
    spoils: [SPOILS_ENERGY],
    needs: { recipe: 'slab', why: 'On which surface? Name the facet, as in "CO on Pt(111)".' },
  },
  properties: [{ name: 'adsorbate', phrases: '' }],
  forms: [
    ...[
      {
        phrases: `[adsorbed] ${ADSORBED} [adsorbed|adsorption|adsorbate] (on|onto)`,
        before: `$miller | ${SLAB} | attached`,
        justBefore: `[the|a|every|each|all] [${Object.values(SITES).join('|')}|distinct] site`,
      },
      { phrases: `(adsorb|adsorbing|adsorbed) ${ADSORBED} | ${ADSORBED} (adsorbed|adsorbate) | $molecules adatom` },
      { phrases: `(put|place|add) ${ADSORBED} (on|onto|to) (it|top of it|them)` },
      { phrases: `(put|place|add) ${ADSORBED} (at|in|on)`, before: 'site' },
      { phrases: `adsorption site (of|for) ${ADSORBED}` },
    ].map(
      (form): Form => ({
        ...form,
        implies: 'adsorbate',
        meaning: ({ molecules }) => `${molecules.join(', and separately ')} as an adsorbate`,
        read({ molecules }) {
          const solid = molecules
            .slice(0, -1)
            .find((name) => !/^([HCNOFS]\d*)+$/.test(name) && !MOLECULES.includes(name.toLowerCase()));
          if (solid) throw new Rejection(`Is ${solid} an adsorbate, or a material? Give each a sentence of its own.`);
          return molecules.map((molecule) => ({ molecule }));
        },
      }),
    ),
    ...Object.entries(SITES).map(
      ([site, phrases]): Form => ({
        phrases: `(${phrases}) (site|position)`,
        meaning: () => `the ${site} site`,
        read: () => ({ site }),
      }),
    ),
    {
      phrases:
        '[coverage [of|=]] $fraction [of] (ml|monolayer) [coverage] | coverage [of|=] $fraction | $fraction coverage',
      meaning: ({ fraction }) => `${Number(fraction.toFixed(4))} adsorbates per atom of the top plane`,
      read: ({ fraction }) => ({ coverage: fraction }),
    },
  ],
  filler: `[each|every] [${DISTINCT}|possible|high symmetry] [adsorption] site | place | add`,
  reportsIn: [],
};
