import { type Token, tokenise } from './tokens.ts';
import type { Phrases } from './vocabulary.ts';

/** A sequence whose items are a token's key or a choice of sequences. An optional part has an empty one. */
type Pattern = (string | Pattern[])[];

const ARTICLES = new Set(['the', 'a', 'an']);
/** Phrases write brackets that the request itself holds as braces. */
const LITERAL: Record<string, string> = { '{': '(', '}': ')' };

const compiled = new Map<Phrases, Pattern[]>();

function compile(phrases: Phrases): Pattern[] {
  const pieces = phrases.split(/([()[\]|])/).values();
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
      } else if (piece.trim()) sequence.push(...tokenise(piece.trim()).map(({ key }) => LITERAL[key] ?? key));
    }
    return sequences;
  };
  const patterns = compiled.get(phrases) ?? choice();
  compiled.set(phrases, patterns);
  return patterns;
}

function firstKeys([first, ...rest]: Pattern): string[] {
  if (first === undefined) return [];
  return typeof first === 'string' ? [first] : first.flatMap((sequence) => firstKeys([...sequence, ...rest]));
}

/** Every place at which the pattern can end, given the places at which it can begin. */
function endsOf(pattern: Pattern, tokens: Token[], starts: number[], origin: number): number[] {
  let places = starts;
  for (const item of pattern) {
    if (places.length === 0) break;
    places =
      typeof item === 'string'
        ? places.flatMap((at) => {
            if (tokens[at]?.key === item) return [at + 1];
            const isArticle = at > origin && ARTICLES.has(tokens[at]?.key ?? '');
            return isArticle && tokens[at + 1]?.key === item ? [at + 2] : [];
          })
        : [...new Set(item.flatMap((sequence) => endsOf(sequence, tokens, places, origin)))];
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

  /** The end of the longest phrase that begins at `start`, and all its meanings. None is found if `end` is `start`. */
  match(tokens: Token[], start: number): { end: number; meanings: T[] } {
    const found = (this.#byFirstKey.get(tokens[start]?.key ?? '') ?? []).flatMap(({ pattern, meaning }) =>
      endsOf(pattern, tokens, [start], start).map((end) => ({ end, meaning })),
    );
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
