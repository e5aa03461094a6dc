import { type Token, tokenise } from './tokens.ts';

/**
 * Alternatives separated by `|`, with `(one|of these)` and `[optional words]`: "band gap [energy] | bandgap".
 * Letter case, hyphens, plurals, -ise/-ize and articles inside a phrase make no difference.
 */
export type Phrases = string;

/** A sequence whose items are a token's key or a choice of sequences. An optional part has an empty one. */
type Pattern = (string | Pattern[])[];

const ARTICLES = new Set(['the', 'a', 'an']);
/** Phrases write brackets that the request itself holds as braces. */
const LITERAL: Record<string, string> = { '{': '(', '}': ')' };

const isArgument = (item: string) => /^\$\w/.test(item);
/** Stands for the first key of every phrase that begins with an argument. */
const ANY = '$any';

const compiled = new Map<Phrases, Pattern[]>();

function compile(phrases: Phrases): Pattern[] {
  const pieces = phrases.split(/([()[\]|]|\$\w+)/).values();
  const choice = (): Pattern[] => {
    let sequence: Pattern = [];
    const sequences = [sequence];
    for (let piece = pieces.next().value; piece !== undefined; piece = pieces.next().value) {
      if (piece === ')') break;
      if (piece === ']') return [...sequences, []];
      if (piece === '(' || piece === '[') sequence.push(choice());
      else if (piece === '|') {
        sequence = [];
        sequences.push(sequence);
      } else if (isArgument(piece)) sequence.push(piece);
      else if (piece.trim()) sequence.push(...tokenise(piece.trim()).map(({ key }) => LITERAL[key] ?? key));
    }
    return sequences;
  };
  const patterns = compiled.get(phrases) ?? choice();
  compiled.set(phrases, patterns);
  return patterns;
}

function firstKeys([first, ...rest]: Pattern): string[] {
  if (first === undefined) return [];
  if (typeof first === 'string') return [isArgument(first) ? ANY : first];
  return first.flatMap((sequence) => firstKeys([...sequence, ...rest]));
}

/** Reads the argument `$name` at a token, and gives the token after it. */
export type ReadArgument = (name: string, at: number) => { value: unknown; end: number } | undefined;

/** How far a match has come, with the arguments that it has found. */
interface Place {
  end: number;
  found: Record<string, unknown>;
}

/** Every place at which the pattern can end, given the places at which it can begin. */
function endsOf(pattern: Pattern, starts: Place[], advance: (item: string, place: Place) => Place[]): Place[] {
  let places = starts;
  for (const item of pattern) {
    if (places.length === 0) break;
    places =
      typeof item === 'string'
        ? places.flatMap((place) => advance(item, place))
        : item
            .flatMap((sequence) => endsOf(sequence, places, advance))
            .filter(({ end }, at, all) => all.findIndex((other) => other.end === end) === at);
  }
  return places;
}

/** Phrases and what they mean, looked up by longest match. */
export class Lexicon<T> {
  readonly #byFirstKey = new Map<string, { pattern: Pattern; meaning: T }[]>();
  readonly #sources: Phrases[] = [];

  add(phrases: Phrases, meaning: T): this {
    this.#sources.push(phrases);
    for (const pattern of compile(phrases)) {
      for (const key of new Set(firstKeys(pattern))) {
        const entries = this.#byFirstKey.get(key) ?? [];
        entries.push({ pattern, meaning });
        this.#byFirstKey.set(key, entries);
      }
    }
    return this;
  }

  /** Every phrase that begins at `start`. */
  matches(tokens: Token[], start: number, readArgument?: ReadArgument): (Place & { meaning: T })[] {
    const step = (item: string, at: number, found: Place['found']): Place | undefined => {
      if (!isArgument(item)) return tokens[at]?.key === item ? { end: at + 1, found } : undefined;
      const read = readArgument?.(item.slice(1), at);
      return read && { end: read.end, found: { ...found, [item.slice(1)]: read.value } };
    };
    const advance = (item: string, { end, found }: Place) => {
      const isArticle = end > start && ARTICLES.has(tokens[end]?.key ?? '');
      const next = step(item, end, found) ?? (isArticle ? step(item, end + 1, found) : undefined);
      return next ? [next] : [];
    };
    return [tokens[start]?.key ?? '', ANY]
      .flatMap((key) => this.#byFirstKey.get(key) ?? [])
      .flatMap(({ pattern, meaning }) =>
        endsOf(pattern, [{ end: start, found: {} }], advance).map((place) => ({ ...place, meaning })),
      );
  }

  /** The end of the longest phrase that begins at `start`, and all its meanings. None is found if `end` is `start`. */
  match(tokens: Token[], start: number): { end: number; meanings: T[] } {
    const found = this.matches(tokens, start);
    const end = Math.max(start, ...found.map((match) => match.end));
    return { end, meanings: [...new Set(found.filter((match) => match.end === end).map(({ meaning }) => meaning))] };
  }

  meaningsOf(phrase: string): T[] {
    const tokens = tokenise(phrase);
    const { end, meanings } = this.match(tokens, 0);
    return end === tokens.length ? meanings : [];
  }

  /** Every word that some phrase holds, for suggesting spellings. */
  words(): string[] {
    return [...new Set(this.#sources.flatMap((phrases) => phrases.match(/[\p{L}\d]{3,}/gu) ?? []))];
  }
}
