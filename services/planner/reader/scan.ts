import { Rejection } from '#lib/errors.ts';
import { readAmount, withStep } from './amounts.ts';
import type { Link } from './english.ts';
import { ATTACHMENT, LINKS } from './english.ts';
import { formFinder } from './forms.ts';
import { HARMLESS } from './harmless.ts';
import { Lexicon } from './lexicon.ts';
import { LATTICE_QUANTITIES, METHOD_FLAGS, METHOD_QUANTITIES, START_FLAGS } from './method-words.ts';
import type { Substances } from './substances.ts';
import { FILLER, is, type Sense, senseOf, type Target, type Term } from './terms.ts';
import { type Token, tokenise } from './tokens.ts';
import { UNIT_PHRASES } from './units.ts';
import { OTHER_CONDITIONS, OTHER_PROPERTIES } from './unsupported.ts';
import type { Flag, Quantity, RecipeEntry } from './vocabulary.ts';

export function quantitiesOf(recipes: RecipeEntry[]): { target: Target; quantity: Quantity }[] {
  const of = (target: Target, quantities: Quantity[] = []) => quantities.map((quantity) => ({ target, quantity }));
  return [
    ...of('method', METHOD_QUANTITIES),
    ...of('lattice', LATTICE_QUANTITIES),
    ...recipes.flatMap((recipe) => of(recipe, recipe.words.quantities)),
  ];
}

export function buildLexicon(recipes: RecipeEntry[], substances: Substances): Lexicon<Sense> {
  const lexicon = new Lexicon<Sense>().add(HARMLESS, FILLER).add(ATTACHMENT, { kind: 'file' });
  const addFlags = (target: Target, flags: Flag[] = []) => {
    for (const { phrases, meaning, sets, opposite } of flags) {
      lexicon.add(phrases, { kind: 'setting', target, meaning, choices: [sets], opposite });
    }
  };
  for (const [kind, phrases] of Object.entries(LINKS)) lexicon.add(phrases, { kind: kind as Link });
  for (const { unit, phrases } of UNIT_PHRASES) lexicon.add(phrases, { kind: 'unit', unit });
  addFlags('method', METHOD_FLAGS);
  addFlags('start', START_FLAGS);
  for (const recipe of recipes) {
    for (const property of recipe.words.properties) {
      lexicon.add(property.phrases, { kind: 'property', recipe, property });
      lexicon.add(property.predicates ?? '', { kind: 'predicate', recipe, property });
    }
    lexicon.add(recipe.words.filler ?? '', { kind: 'filler', recipe });
    addFlags(recipe, recipe.words.flags);
  }
  for (const label of quantitiesOf(recipes)) lexicon.add(label.quantity.labels, { kind: 'label', ...label });
  lexicon.add(OTHER_PROPERTIES, { kind: 'unsupported' });
  for (const { phrases, ...condition } of OTHER_CONDITIONS) lexicon.add(phrases, { kind: 'unsupported', ...condition });
  substances.teach(lexicon);
  return lexicon;
}

export interface Language {
  lexicon: Lexicon<Sense>;
  substances: Substances;
  recipes: RecipeEntry[];
}

function readTerm(
  tokens: Token[],
  at: number,
  token: Token,
  { lexicon, substances }: Language,
  formAt: ReturnType<typeof formFinder>,
): [Sense[], number] {
  if (token.kind === 'file') return [[{ kind: 'file', name: token.text.split(/[\\/]/).at(-1) }], at + 1];
  const { end, meanings } = lexicon.match(tokens, at);
  const amount = readAmount(tokens, at);
  const form = formAt(at);
  // A form outweighs words of the same length that are refused, harmless or only a label.
  const isWeak = meanings.every(({ kind }) => kind === 'unsupported' || kind === 'filler' || kind === 'label');
  if (form && form.end >= (amount?.end ?? 0) && (form.end > end || (form.end === end && isWeak))) {
    return [[form.sense()], form.end];
  }
  if (amount && amount.end >= end) return [[{ kind: 'amount', amount: amount.value }], amount.end];
  const word = token.text.replace(/'s$/, '');
  if (end === at + 1 && substances.has(word)) {
    // "TiN" is never tin, but whether "In" is indium depends on its neighbours.
    const english = /^[A-Z][a-z]?$/.test(word)
      ? meanings.filter(({ kind }) => kind !== 'substance' && kind !== 'phase')
      : [];
    return [[{ kind: 'substance', formula: word }, ...english], end];
  }
  if (end > at) return [meanings, end];
  const formula = token.kind === 'word' ? substances.formulaOf(word) : undefined;
  return [[formula ? { kind: 'substance', formula } : { kind: 'unknown' }], at + 1];
}

/** Gives each step, wherever it stands, to the last range before it that can take it. */
function joinSteps(terms: Term[], request: string): void {
  for (const [at, term] of terms.entries()) {
    const step = senseOf(term, 'amount')?.amount;
    if (step?.shape !== 'step') continue;
    for (const earlier of terms.slice(0, at).reverse()) {
      const range = senseOf(earlier, 'amount');
      const amount = range && withStep(range.amount, step);
      if (!amount) continue;
      earlier.senses = [{ kind: 'amount', amount }];
      earlier.text += ` … ${request.slice(term.start, term.end)}`;
      term.senses = [FILLER];
      break;
    }
  }
}

/** Splits a request into terms, by longest match. Every token ends up in one. */
export function scan(request: string, attachments: string[], language: Language): Term[] {
  const tokens = tokenise(request, attachments);
  const formAt = formFinder(request, tokens, language.recipes, language.lexicon);
  const terms: Term[] = [];
  for (let at = 0, token = tokens[0]; token; token = tokens[at]) {
    const [senses, next] = readTerm(tokens, at, token, language, formAt);
    const end = tokens[next - 1]?.end ?? token.end;
    const term = { text: request.slice(token.start, end).replace(/\s+/g, ' '), start: token.start, end, senses };
    if (is(term, 'amount') && /^[^,]*\d,\d[^,]*$/.test(term.text)) {
      throw new Rejection(`Is "${term.text}" one number or two? Write decimals with a point, and lists with spaces.`);
    }
    terms.push(term);
    at = next;
  }
  joinSteps(terms, request);
  return terms;
}
