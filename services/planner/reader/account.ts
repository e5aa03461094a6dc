import { distance } from 'fastest-levenshtein';
import { Rejection } from '#lib/errors.ts';
import { builderOf } from './building.ts';
import type { Lexicon } from './lexicon.ts';
import { beside, FILLER, is, type Kind, outwards, quoted, type Sense, senseOf, sensesOf, type Term } from './terms.ts';
import type { RecipeEntry } from './vocabulary.ts';

export function offers(recipes: RecipeEntry[]): string {
  return `Solido can compute: ${recipes.map(({ words }) => words.offers).join('; ')}.`;
}

function refusal(term: Term, recipes: RecipeEntry[]): Rejection {
  const why = senseOf(term, 'unsupported')?.why;
  if (why) return new Rejection(`"${term.text}": ${why}`);
  return new Rejection(`There is no recipe for "${term.text}". ${offers(recipes)} Which of these do you want?`);
}

function nearestWord(word: string, lexicon: Lexicon<Sense>): string | undefined {
  const allowed = word.length > 6 ? 2 : word.length > 3 ? 1 : 0;
  const near = lexicon.words().map((known) => ({ known, edits: distance(word.toLowerCase(), known.toLowerCase()) }));
  const [best] = near.sort((a, b) => a.edits - b.edits);
  return best && best.edits > 0 && best.edits <= allowed ? best.known : undefined;
}

/** Refuses what is known to be beyond Solido, and then what is not known at all. */
export function refuseUnknown(terms: Term[], lexicon: Lexicon<Sense>, recipes: RecipeEntry[]): void {
  const beyond = terms.find((term) => term.senses.every(({ kind }) => kind === 'unsupported'));
  if (beyond) throw refusal(beyond, recipes);
  const unknown = [...new Set(terms.filter((term) => is(term, 'unknown')).map(({ text }) => text.slice(0, 40)))].slice(
    0,
    8,
  );
  if (unknown.length === 0) return;
  const suggestions = unknown.flatMap((word) => nearestWord(word, lexicon) ?? []);
  const advice =
    suggestions.length > 0
      ? `Did you mean ${quoted(suggestions)}?`
      : 'Give a material by its formula or as a file, reword the rest, or write the study as YAML.';
  const menu = suggestions.length > 0 || terms.some((term) => is(term, 'property')) ? '' : `${offers(recipes)} `;
  throw new Rejection(
    `Solido does not understand ${quoted(unknown)}, and ignores no part of a request. ${menu}${advice}`,
  );
}

function recipeOf(sense: Sense): RecipeEntry | undefined {
  const owner = 'target' in sense ? sense.target : sense.kind === 'filler' ? sense.recipe : undefined;
  return typeof owner === 'object' ? owner : undefined;
}

/** Which meaning a phrase keeps when it still has several. */
const PRECEDENCE: Kind[][] = [['property'], ['substance', 'phase'], ['setting'], ['file'], ['filler']];

/** Leaves each term one kind of meaning, and refuses those that have none in a request for these recipes. */
export function narrow(terms: Term[], asked: RecipeEntry[], recipes: RecipeEntry[]): void {
  for (const term of terms) {
    const owners = term.senses.map(recipeOf);
    const senses = term.senses.filter((_, at) => !owners[at] || asked.includes(owners[at]));
    const kinds = PRECEDENCE.find((group) => senses.some(({ kind }) => group.includes(kind)));
    const kept = senses.filter(({ kind }) => kinds?.includes(kind) ?? (kind !== 'label' && kind !== 'unsupported'));
    if (kept.length > 0) {
      // "Versus" may be harmless and still join two materials.
      term.senses = kinds?.includes('filler') ? [...kept, ...sensesOf(term, 'versus')] : kept;
      continue;
    }
    if (is(term, 'unsupported')) throw refusal(term, recipes);
    const label = senses.find((sense) => sense.kind === 'label');
    if (label) throw new Rejection(`"${term.text}" has no value. What should the ${label.quantity.name} be?`);
    throw new Rejection(
      `"${term.text}" goes with ${owners.find(Boolean)?.words.offers}, which the request does not ask for. ` +
        'Name what you want computed, or leave it out.',
    );
  }
}

/** The words from this term to the next break. */
function phraseFrom(terms: Term[], term: Term): string {
  const rest = outwards(terms, term, 1);
  const end = rest.findIndex((other) => is(other, 'and', 'comma', 'next', 'setting'));
  return [term, ...(end < 0 ? rest : rest.slice(0, end))].map(({ text }) => text).join(' ');
}

/** Refuses a unit that the answers do not come in, an "only" that cannot be kept, and a "versus" that does not compare materials. */
export function refuseStrays(terms: Term[], asked: RecipeEntry[]): void {
  const reported = [...new Set(asked.flatMap(({ words }) => words.reportsIn))];
  for (const term of terms) {
    const unit = senseOf(term, 'unit')?.unit;
    if (unit && !reported.includes(unit)) {
      throw new Rejection(`These answers come in ${reported.join(', ')}, not in ${unit}. Leave "${term.text}" out.`);
    }
    if (unit) term.senses = [FILLER];
    const neverAlone = senseOf(term, 'property')?.property.neverAlone;
    if (neverAlone && /\b(only|just)\b/i.test(phraseFrom(terms, term))) throw new Rejection(neverAlone);
    if (!is(term, 'versus') || is(beside(terms, term, 1), 'substance', 'material', 'phase', 'file')) continue;
    if (builderOf(beside(terms, term, 1)) && is(term, 'versus')) continue;
    if (!is(term, 'filler')) {
      const words = `${term.text} ${beside(terms, term, 1)?.text ?? ''}`.trim();
      throw new Rejection(`Solido has no recipe that gives this "${words}". Ask for it at values that you list.`);
    }
    term.senses = [FILLER];
  }
}
