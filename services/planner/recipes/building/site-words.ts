import { type Composition, parseFormula, totalOf } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import type { DraftStep, Form, Options, RecipeWords } from '../../reader/vocabulary.ts';
import { SPOILS_DIRECTNESS, SPOILS_ENERGY } from './spoilt-words.ts';

const ONE = '(one|single|1)';
const ATOM = '[atom|site|ion]';
const DISTINCT = '[each|every] [symmetry|symmetrically] [distinct|inequivalent|unique|different|possible]';
const SITES = `${DISTINCT} site | [symmetry|symmetrically] (distinct|inequivalent|unique)`;
const REPLACED = '(replaced|substituted) (by|with)';
const BY = '(with|by)';

const includes = [{ property: 'supercell', renames: { repeats: 'supercell', of: 'of' } }];

function repeating(cell: string) {
  return ({ options: { of = cell, ...options }, ...step }: DraftStep): DraftStep => {
    if (of !== cell)
      throw new Rejection(`Here a supercell repeats the ${cell} cell, and not the ${of} one. Leave that out.`);
    return { ...step, options };
  };
}

export const vacancy: RecipeWords = {
  offers: 'cells with a vacancy',
  builds: { rank: 5, spoils: [SPOILS_ENERGY, SPOILS_DIRECTNESS] },
  properties: [{ name: 'vacancy', phrases: '' }],
  forms: [
    {
      phrases: `[${ONE}] $elements (vacancy|monovacancy) | vacancy (on|at) $elements site
        | (remove|removing|delete) [${ONE}] $elements atom | (remove|removing|delete) ${ONE} $elements
        | ${ONE} $elements [atom] (removed|missing)`,
      implies: 'vacancy',
      meaning: ({ elements }) => `one vacancy, on each distinct site of ${elements.join(' and ')} in turn`,
      read: ({ elements }) => elements.map((element) => ({ element })),
    },
    { phrases: `[${ONE}] (vacancy|monovacancy)`, implies: 'vacancy', meaning: () => 'one vacancy', read: () => ({}) },
  ],
  filler: `${SITES} | add | introduce | enumerate`,
  includes,
  reportsIn: [],
  complete: repeating('conventional'),
};

export const substitution: RecipeWords = {
  offers: 'cells with a dopant',
  builds: { rank: 5, spoils: [SPOILS_ENERGY, SPOILS_DIRECTNESS] },
  properties: [{ name: 'substitution', phrases: '' }],
  forms: [
    {
      phrases: `(substitute|substituting|replace|replacing|swap) (${ONE} $host ${ATOM}|$host atom) [(in|of) $formula] ${BY} [${ONE}] $elements [atom]
        | (substitute|substituting) ($host [in $formula] ${BY} $elements | [${ONE}] $elements [atom] for [${ONE}] $host [atom])
        | ${ONE} $host ${ATOM} ${REPLACED} $elements | [substitutional] $elements [dopant|substitution] (on|at) $host site
        | $elements (substituting [for]|substituted for|in place of) [${ONE}] $host [atom]`,
      implies: 'substitution',
      namesMaterial: true,
      meaning: ({ elements, host }) => `one ${elements.join(' or ')} atom in place of ${host}, on each distinct site`,
      read: ({ elements, host }) => elements.map((element) => ({ element, replaces: host })),
    },
    {
      phrases: `$element (doped|substituted) | [${ONE}] $element (dopant|substitution) | substitutional $element [dopant|impurity|atom]
        | (doped|dope it) with [${ONE}] $element [atom]`,
      implies: 'substitution',
      meaning: ({ element }) => `one ${element} atom in place of a host atom, on each distinct site`,
      read: ({ element }) => ({ element }),
    },
    {
      phrases: `dope $host with [${ONE}] $element [atom]`,
      implies: 'substitution',
      namesMaterial: true,
      meaning: ({ element, host }) => `one ${element} atom in place of ${host}`,
      read: ({ element, host }) => ({ element, replaces: host }),
    },
    {
      phrases: '(on|at) $host site',
      meaning: ({ host }) => `in place of ${host}`,
      read: ({ host }) => ({ replaces: host }),
    },
  ],
  filler: `${SITES} | add | introduce | enumerate`,
  includes,
  reportsIn: [],
  complete: repeating('conventional'),
};

const rounded = (value: number) => Number(value.toFixed(6));
/** Cu3Au gives proportions. Fractions stay as written, so that the builder can refuse those that do not add up. */
const wholeOf = (amounts: Composition) => (Object.values(amounts).every(Number.isInteger) ? totalOf(amounts) : 1);
const shares = (amounts: Composition, total = wholeOf(amounts)) =>
  Object.fromEntries(
    Object.entries(amounts).flatMap(([key, amount]) => (amount > 0 ? [[key, rounded(amount / total)]] : [])),
  );

/** The alloy's elements that the parent lacks, or has in another amount, share the one sublattice that is left. */
function sublatticeOf(alloy: string, parent: string | undefined): Options {
  const [amounts, sites] = [parseFormula(alloy), parent ? parseFormula(parent) : {}];
  const hosts = Object.keys(sites);
  if (hosts.length === 1) return { [String(hosts[0])]: shares(amounts) };
  const [host, ...others] = hosts.filter((element) => sites[element] !== amounts[element]);
  const guests = Object.fromEntries(Object.entries(amounts).filter(([element]) => element === host || !sites[element]));
  const empty = host ? rounded((sites[host] ?? 0) - totalOf(guests)) : -1;
  if (!host || others.length > 0 || empty < 0) {
    throw new Rejection(`Which sites does ${alloy} share? Write it as in "MgO with Mg replaced by Mg0.5Zn0.5".`);
  }
  return { [host]: shares({ ...guests, vacancy: empty }, sites[host]) };
}

function filling(phrases: string, fractions: (found: Parameters<Form['read']>[0]) => Composition): Form {
  return {
    phrases,
    meaning: (found) =>
      `the ${found.host} sites hold ${Object.entries(fractions(found)).map((share) => share.join(' '))}`,
    read(found) {
      if (found.fraction > 1)
        throw new Rejection(`What fraction of the ${found.host} is ${found.fraction}? Give it in %.`);
      // A key for each sublattice lets the words for several add up.
      return { [`on ${found.host}`]: fractions(found) };
    },
  };
}

const PART = `$fraction [of] $host ${ATOM}`;

export const sqs: RecipeWords = {
  offers: 'quasirandom alloys (SQS)',
  builds: { rank: 1, spoils: [SPOILS_ENERGY, SPOILS_DIRECTNESS] },
  properties: [{ name: 'SQS', phrases: '' }],
  forms: [
    {
      phrases:
        '(sqs | special (quasirandom|quasi random) structure | (quasirandom|quasi random) (structure|alloy) | random alloy) [{ sqs }]',
      implies: 'SQS',
      meaning: () => 'a special quasirandom structure',
      read: () => ({}),
    },
    {
      phrases:
        '(sqs|special (quasirandom|quasi random) structure|random alloy) (of|for) $mixture [alloy] (on|from|based on) | $mixture (sqs|random alloy) (on|from|based on)',
      implies: 'SQS',
      meaning: ({ mixture }) => `a special quasirandom structure of ${mixture}`,
      read: ({ mixture }) => ({ alloy: mixture }),
    },
    filling(`${PART} (removed|vacant|missing|empty) | (remove|removing) ${PART}`, ({ host, fraction }) =>
      shares({ [host]: 1 - fraction, vacancy: fraction }),
    ),
    filling(
      `${PART} ${REPLACED} $element | (replace|replacing) ${PART} ${BY} $element | $fraction $element on $host site`,
      ({ host, element, fraction }) => shares({ [host]: 1 - fraction, [element]: fraction }),
    ),
    filling(`$host ${ATOM} ${REPLACED} $mixture | (replace|replacing) $host ${BY} $mixture`, ({ mixture }) =>
      shares(parseFormula(mixture)),
    ),
    {
      phrases: '[random] seed [of|=|:] $count',
      meaning: ({ count }) => `seed ${count}`,
      read: ({ count }) => ({ seed: count }),
    },
  ],
  filler: 'alloy | parent | host',
  includes,
  reportsIn: [],
  complete(draft) {
    const {
      options: { alloy, ...said },
      ...step
    } = repeating('primitive')(draft);
    const entries = Object.entries(said);
    const named = entries.flatMap(([key, value]) => (key.startsWith('on ') ? [[key.slice(3), value]] : []));
    if (Boolean(alloy) === named.length > 0) {
      throw new Rejection(
        'Which crystal\'s sites are shared, and how? Write it as in "an SQS of Cu0.75Au0.25 on fcc Cu" or "an SQS of LiCoO2 with half of the Li removed".',
      );
    }
    const sublattices = alloy ? sublatticeOf(String(alloy), step.material?.formula) : Object.fromEntries(named);
    return {
      ...step,
      options: { sublattices, ...Object.fromEntries(entries.filter(([key]) => !key.startsWith('on '))) },
    };
  },
};
