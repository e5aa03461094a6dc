import type { MaterialRequest } from '#lib/study/study.ts';
import type { Amount } from './amounts.ts';
import type { Arguments } from './arguments.ts';
import type { Link } from './english.ts';
import type { Phrases } from './lexicon.ts';
import type { Span } from './tokens.ts';
import type { Unit } from './units.ts';
import type { Options, Property, Quantity, RecipeEntry } from './vocabulary.ts';

/** What a setting changes: the method, the structure that a step starts from, a material's cell, or a recipe. */
export type Target = 'method' | 'start' | 'lattice' | RecipeEntry;

export type Sense =
  | { kind: Link }
  | { kind: 'unknown' }
  | { kind: 'filler'; recipe?: RecipeEntry }
  | { kind: 'property'; recipe: RecipeEntry; property: Property }
  | { kind: 'predicate'; recipe: RecipeEntry; property: Property }
  | {
      kind: 'setting';
      target: Target;
      meaning: string;
      choices: Options[];
      opposite?: string;
      implies?: string;
      clings?: boolean;
      host?: string;
      formula?: string;
    }
  | { kind: 'label'; target: Target; quantity: Quantity }
  | { kind: 'amount'; amount: Amount }
  | { kind: 'unit'; unit: Unit }
  | { kind: 'substance'; formula: string; phase?: string }
  | { kind: 'material'; request: MaterialRequest }
  | { kind: 'source'; source: string }
  | { kind: 'phase'; phase: string }
  | { kind: 'file'; name?: string }
  | { kind: 'unsupported'; why?: string; opposite?: string };

export type Kind = Sense['kind'];
export type SenseOf<K extends Kind> = Sense & { kind: K };

/** A phrase of the request, with the meanings that it can still have. Each stage of reading narrows them. */
export interface Term extends Span {
  text: string;
  senses: Sense[];
}

export const FILLER: Sense = { kind: 'filler' };

export function sensesOf<K extends Kind>(term: Term | undefined, kind: K): SenseOf<K>[] {
  return term?.senses.filter((sense): sense is SenseOf<K> => sense.kind === kind) ?? [];
}

export function senseOf<K extends Kind>(term: Term | undefined, kind: K): SenseOf<K> | undefined {
  return sensesOf(term, kind)[0];
}

export function is(term: Term | undefined, ...kinds: Kind[]): boolean {
  return term?.senses.some(({ kind }) => kinds.includes(kind)) ?? false;
}

export const isJoiner = (term: Term): boolean => is(term, 'and', 'comma', 'versus');
export const isEnd = (term: Term): boolean => is(term, 'stop', 'next');

const SLIGHT: Kind[] = ['filler', 'of', 'in', 'open', 'first', 'whether'];

/** Whether it only holds the sentence together. */
export function isSlight(term: Term): boolean {
  return term.senses.every(({ kind }) => SLIGHT.includes(kind));
}

/** The terms before (-1) or after (1) this one in its sentence, nearest first. */
export function outwards(terms: Term[], term: Term, direction: -1 | 1): Term[] {
  const at = terms.indexOf(term);
  const side = direction === 1 ? terms.slice(at + 1) : terms.slice(0, at).reverse();
  const stop = side.findIndex((other) => is(other, 'stop'));
  return stop < 0 ? side : side.slice(0, stop);
}

/** The nearest term of the sentence that is not slight. */
export function beside(terms: Term[], term: Term, direction: -1 | 1): Term | undefined {
  return outwards(terms, term, direction).find((other) => !isSlight(other));
}

export function between(terms: Term[], a: Term, b: Term): Term[] {
  const [from, to] = [terms.indexOf(a), terms.indexOf(b)];
  return terms.slice(Math.min(from, to) + 1, Math.max(from, to));
}

/** Whether two terms are neighbouring items of one list. */
export function areListed(terms: Term[], a: Term, b: Term): boolean {
  const gap = between(terms, a, b).filter((term) => !isSlight(term));
  return gap.length > 0 && gap.every((term) => is(term, 'and', 'comma', 'versus'));
}

export function quoted(items: string[], conjunction = 'and'): string {
  const all = items.map((item) => `"${item}"`);
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} ${conjunction} ${all.at(-1)}` : all.join('');
}

/** Phrases whose meaning depends on the arguments that they hold. */
export interface SenseForm {
  phrases: Phrases;
  before?: Phrases;
  justBefore?: Phrases;
  sense(found: Arguments): Sense;
}
