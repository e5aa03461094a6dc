import { ELEMENTS } from '#lib/crystal/elements.ts';
import { Rejection } from '#lib/errors.ts';
import { SPELT } from './amounts.ts';
import { MOLECULES, OTHER_SPELLINGS } from './english.ts';

/** What a form's phrases can hold, each written as `$name`. */
export interface Arguments {
  element: string;
  host: string;
  /** One or a list. */
  elements: string[];
  /** A formula, a known name or a quoted one. */
  molecules: string[];
  formula: string;
  /** A formula of several elements. */
  mixture: string;
  count: number;
  counts: number[];
  /** "0.25", "1/4", "25%" or "a quarter". */
  fraction: number;
  /** With their signs. */
  percents: number[];
  /** "2x2x2" */
  triple: number[];
  /** "2x2" */
  pair: number[];
  /** In brackets: (111), [1-10], (1 0 -1 0). */
  miller: number[];
  /** The same without brackets. */
  indices: number[];
  /** 0 for a, up to 2 for c. */
  axis: number;
  /** Whatever word stands there, unless it means something else. */
  name: string;
  quoted: string;
  smiles: string;
  id: string;
  url: string;
  /** A Hermann-Mauguin symbol that could be no formula. */
  group: string;
  symbol: string;
}

/** How an argument is written, and its value. It has none where the text only looks like one. */
type Shape<T> = [pattern: string, value: (text: string, isKnown: (text: string) => boolean) => T | undefined];

const SYMBOLS = new Map([
  ...[...ELEMENTS.values()].map(({ name, symbol }) => [name, symbol] as const),
  ...Object.entries(OTHER_SPELLINGS),
]);
const ELEMENT = `(?:${[...SYMBOLS.keys()].join('|')}|(?-i:${[...ELEMENTS.keys()].join('|')}))`;
const FORMULA = String.raw`(?-i:(?:(?:${[...ELEMENTS.keys()].join('|')})(?:\d+(?:\.\d+)?)?){1,12})`;
const QUOTED = '(?<=["“`])[^"“”`]{1,200}(?=["”`])';
const KNOWN_MOLECULE = MOLECULES.map((name) => name.replaceAll(' ', String.raw`\s+`)).join('|');
const AND = String.raw`\s*,\s*(?:and\s+)?|\s+and\s+`;
const NUMBER = String.raw`\d+(?:\.\d+)?`;
const COUNT = String.raw`(?:\d+(?!\.\d)|${[...SPELT.keys()].join('|')})`;
const INDICES = String.raw`(?:-?\d\u0304?){3,4}`;
const MESH = '(?:mesh|grid|points?|kpts?|kpoints?|pack)';
const GROUP = '(?-i:[PABCIFR](?:-?[1-6](?:_?[1-5])?(?:/[mabcnde])?|[mabcnde]){1,3})';
const PARTS: Record<string, number> = { half: 2, third: 3, quarter: 4, fourth: 4, sixth: 6, eighth: 8, ninth: 9 };

const listOf = (item: string) => `${item}(?:(?:${AND})${item}){0,11}`;
const itemsOf = (text: string) => text.split(new RegExp(AND, 'i'));
const symbolOf = (text: string) => SYMBOLS.get(text.toLowerCase()) ?? text;
const numbersOf = (text: string) => (text.match(/[+-]?\d+(?:\.\d+)?/g) ?? []).map(Number);
const countOf = (text: string) => SPELT.get(text.toLowerCase()) ?? Number(text);
const isFormula = (text: string) => new RegExp(`^${FORMULA}$`).test(text);
const same = (text: string) => text;

function fractionOf(text: string): number {
  const [top = 1, bottom = 1] = numbersOf(text);
  const [, count = 'one', part] = /^(?:(one|two|three)[\s-]+)?([a-z]+?)s?$/.exec(text.toLowerCase()) ?? [];
  return part ? countOf(count) / (PARTS[part] ?? 1) : text.endsWith('%') ? top / 100 : top / bottom;
}

function indicesOf(text: string): number[] {
  const barred = text.replace(/(\d)\u0304/g, '-$1');
  return /\d[\s,]/.test(barred) ? numbersOf(barred) : (barred.match(/-?\d/g) ?? []).map(Number);
}

/** Of the four indices (h k i l) of a hexagonal crystal, the third is redundant. */
const addsUp = ([h = 0, k = 0, i = 0, l]: number[]) => l === undefined || h + k + i === 0;

function millerOf(text: string): number[] {
  const indices = indicesOf(text);
  const [h = 0, k = 0, , l] = indices;
  if (l === undefined) return indices;
  if (text.startsWith('[') && (h || k)) {
    throw new Rejection(`${text} is a direction, whose four indices are not a plane's. Give the plane, as in (10-10).`);
  }
  if (!addsUp(indices)) throw new Rejection(`In ${text}, the third index must be minus the sum of the first two.`);
  return [h, k, l];
}

const SHAPES: { [Name in keyof Arguments]: Shape<Arguments[Name]> } = {
  element: [ELEMENT, symbolOf],
  host: [ELEMENT, symbolOf],
  elements: [listOf(`${ELEMENT}\\b`), (text) => itemsOf(text).map(symbolOf)],
  molecules: [
    `${QUOTED}|${listOf(`(?:${KNOWN_MOLECULE}|${ELEMENT}|${FORMULA})\\b`)}`,
    (text) => (/\d,\d/.test(text) ? [text] : itemsOf(text)),
  ],
  formula: [`${ELEMENT}\\b|${FORMULA}`, symbolOf],
  mixture: [FORMULA, (text) => (/.[A-Z]/.test(text) ? text : undefined)],
  count: [COUNT, countOf],
  counts: [listOf(`${COUNT}\\b`), (text) => itemsOf(text).map(countOf)],
  fraction: [
    String.raw`\d+\s*/\s*[1-9]\d*|${NUMBER}(?:\s*%)?|(?:(?:one|two|three)[\s-]+)?(?:${Object.keys(PARTS).join('|')})s?`,
    fractionOf,
  ],
  percents: [
    String.raw`(?:[+-]?${NUMBER}(?:\s*%)?(?:${AND})){0,23}[+-]?${NUMBER}\s*(?:%|percent|per\s+cent)`,
    numbersOf,
  ],
  triple: [String.raw`\d+(?:\s*(?:[x×*]|by)\s*\d+){2}`, numbersOf],
  pair: [String.raw`(?:p?\()?\d+ ?[x×] ?\d+(?! ?[x×\d])(?:(?<=\([^()]*)\))?`, numbersOf],
  // A k-point mesh may be written in brackets too.
  miller: [
    String.raw`(?<!${MESH}\W*(?:of\s*)?)(?:[(\[{](?:${INDICES}|-?\d\d?(?:[\s,]+-?\d\d?){2,3})[)\]}]|0001|0[01]1|010)(?!\W*(?:k\b|monkhorst|${MESH}))`,
    (text) => (/^\W([2-9]|\d\d)([\s,]+\1){2}\W$/.test(text) ? undefined : millerOf(text)),
  ],
  indices: [INDICES, (text) => (addsUp(indicesOf(text)) ? millerOf(text) : undefined)],
  axis: [
    // "A" is more often the article.
    String.raw`a(?=\s*(?:$|[,.;:?)]|-?axis|(?:direction|by|and|then|with|of|in|for|to|using)\b))|[bc]|\[(?:100|010|0?001)\]`,
    (text) => (text.length === 1 ? 'abc'.indexOf(text.toLowerCase()) : text.slice(-4).indexOf('1')),
  ],
  name: [
    String.raw`${QUOTED}|${KNOWN_MOLECULE}|(?<!\S)(?:\p{L}+yl\s+(?!molecule))?[\p{L}\d(][\p{L}\d,()'-]*[\p{L}\d](?:\s+acid)?`,
    (text, isKnown) => (isFormula(text) || SYMBOLS.has(text.toLowerCase()) || !isKnown(text) ? text : undefined),
  ],
  quoted: [QUOTED, (text, isKnown) => (isFormula(text) || text.split(/\s+/).some(isKnown) ? undefined : text)],
  smiles: [
    String.raw`(?-i:[A-Zbcnops[])(?:[^\s"“”\x60',;?]*[^\s"“”\x60',;?.!])?`,
    (text, isKnown) => (/^[a-z]{2,}$/.test(text) && isKnown(text) ? undefined : text),
  ],
  id: [String.raw`(?:mp|mvc|oqmd|cod)-\d+`, (text) => text.toLowerCase()],
  url: [String.raw`https?://[^\s"]*[^\s".,;?!)]`, same],
  group: [GROUP, (text, isKnown) => (text.length < 3 || isFormula(text) || isKnown(text) ? undefined : text)],
  symbol: [String.raw`${GROUP}|\d{1,3}`, same],
};

const PATTERNS = new Map(
  Object.entries(SHAPES).map(([name, [pattern]]) => [name, new RegExp(`(?:${pattern})(?![\\p{L}\\p{N}])`, 'iuy')]),
);

/** The argument that begins at this place in the text, and the place at which it ends. */
export function readArgument(name: string, text: string, start: number, isKnown: (text: string) => boolean) {
  const pattern = PATTERNS.get(name);
  if (!pattern) throw new Error(`A phrase has the argument $${name}, which does not exist.`);
  pattern.lastIndex = start;
  const found = pattern.exec(text)?.[0];
  const value = found && SHAPES[name as keyof Arguments][1](found.replace(/\s+/g, ' '), isKnown);
  return found && value !== undefined ? { value, end: start + found.length } : undefined;
}
