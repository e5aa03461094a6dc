import { Rejection } from '#lib/errors.ts';
import { Lexicon } from './lexicon.ts';
import type { Token } from './tokens.ts';
import { convert, sameDimension, UNITS_AFTER_NUMBER, type Unit } from './units.ts';

export interface Amount {
  /** A range has two values, as has "±5%". A step is one that no range has claimed. */
  shape: 'single' | 'list' | 'range' | 'step';
  /** A mesh takes three places. */
  values: number[];
  step?: number;
  unit?: Unit;
}

interface Read<T> {
  value: T;
  end: number;
}
type Item = Pick<Amount, 'values' | 'unit'>;

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen';
export const SPELT = new Map(NUMBER_WORDS.split(' ').map((word, value) => [word, value]));

const SIGNS = new Map(Object.entries({ below: -1, compression: -1, above: 1, expansion: 1 }));

const STEP = '(step|increment|interval)';
const CONNECTIVES = new Lexicon<string>()
  .add('to | up to | through | - | … | →', 'to')
  .add(', | and | , and | or', 'and')
  .add('[,] … [,]', 'and so on')
  .add('± | plus [or|/] minus', 'either way')
  .add(
    `(${STEP} [size|width]|stepsize|stepping) [of|by|=|:|is] | every | in ${STEP} of | spacing [of] | spaced [by] | incrementing by`,
    'step before',
  )
  .add(`${STEP} [size] | apart | at time | spacing`, 'step after');

function connective(tokens: Token[], at: number, meaning: string): number | undefined {
  const { end, meanings } = CONNECTIVES.match(tokens, at);
  return meanings.includes(meaning) ? end : undefined;
}

function readItem(tokens: Token[], at: number | undefined): Read<Item> | undefined {
  const token = at === undefined ? undefined : tokens[at];
  if (at === undefined || !token) return undefined;
  if (token.kind === 'mesh') {
    return { value: { values: token.text.split(/\D+/).map(Number), unit: 'mesh' }, end: at + 1 };
  }
  const number = token.kind === 'number' ? Number(token.text.replace(/d/i, 'e')) : SPELT.get(token.key);
  if (number === undefined) return undefined;
  const { end, meanings } = UNITS_AFTER_NUMBER.match(tokens, at + 1);
  // "8 k-points" is no temperature, and in "cutoff 60 a mesh" the article is no length.
  const next = tokens[at + 1]?.text;
  if (token.key === 'one' && meanings.length === 0) return undefined;
  const isWord = end === at + 2 && (next === 'a' || next === 'k');
  if (isWord) return { value: { values: [number] }, end: at + 1 };
  // "From 7% below to 7% above".
  const sign = meanings[0] === '%' ? SIGNS.get(tokens[end]?.key ?? '') : undefined;
  return { value: { values: [number * (sign ?? 1)], unit: meanings[0] }, end: sign ? end + 1 : end };
}

/** A unit written once, at the end, holds for all: "40 to 140 Ry". */
function continues(earlier: Item, later: Item): boolean {
  return earlier.unit === later.unit || (earlier.unit === undefined && later.unit !== 'mesh');
}

function readSeries(tokens: Token[], start: number, first: Read<Item>): Read<Amount> {
  const between = tokens[start - 1]?.key === 'between' && tokens[first.end]?.key === 'and';
  const last = readItem(tokens, between ? first.end + 1 : connective(tokens, first.end, 'to'));
  if (last && continues(first.value, last.value)) {
    const values = [...first.value.values, ...last.value.values];
    const range: Amount = { shape: 'range', values, unit: last.value.unit };
    const by = tokens[last.end]?.key === 'by' ? readItem(tokens, last.end + 1) : undefined;
    const stepped = by && withStep(range, { shape: 'step', ...by.value });
    return by && stepped ? { value: stepped, end: by.end } : { value: range, end: last.end };
  }
  let list: Read<Amount> = { value: { shape: 'single', ...first.value }, end: first.end };
  for (;;) {
    const { values } = list.value;
    const [from = 0, second] = values;
    const final = readItem(tokens, connective(tokens, list.end, 'and so on'));
    if (final && second !== undefined && final.value.unit !== 'mesh' && continues(list.value, final.value)) {
      const step = Number((second - from).toPrecision(6));
      if (values.some((value, index) => Math.abs(from + index * step - value) > 1e-9)) return list;
      const range = { values: [from, ...final.value.values], step, unit: final.value.unit };
      return { value: { shape: 'range', ...range }, end: final.end };
    }
    const next = readItem(tokens, connective(tokens, list.end, 'and') ?? list.end);
    if (!next || !continues(list.value, next.value) || connective(tokens, next.end, 'step after')) return list;
    list = {
      value: { shape: 'list', values: [...values, ...next.value.values], unit: next.value.unit },
      end: next.end,
    };
  }
}

/** Reads the amount that begins at `start`, if one does. */
export function readAmount(tokens: Token[], start: number): Read<Amount> | undefined {
  const step = readItem(tokens, connective(tokens, start, 'step before'));
  // Unless it is one of volumes or cutoffs, a spacing is that of the k-points.
  const isStep = (word: Token | undefined, { unit }: Item) => word?.key !== 'spacing' || unit === '%' || unit === 'Ry';
  if (step && isStep(tokens[start], step.value)) return { value: { shape: 'step', ...step.value }, end: step.end };
  const half = readItem(tokens, connective(tokens, start, 'either way'));
  if (half) {
    const values = half.value.values.flatMap((value) => [-value, value]);
    return { value: { shape: 'range', values, unit: half.value.unit }, end: half.end };
  }
  const first = readItem(tokens, start);
  if (!first) return undefined;
  // In "9 steps" the number counts; in "140 Ry step 10" the step is the next number.
  const stepEnd = first.value.unit && connective(tokens, first.end, 'step after');
  if (
    stepEnd &&
    isStep(tokens[first.end], first.value) &&
    !readItem(tokens, connective(tokens, first.end, 'step before'))
  ) {
    return { value: { shape: 'step', ...first.value }, end: stepEnd };
  }
  return readSeries(tokens, start, first);
}

/** The range with this step, if it has none yet and their units agree. */
export function withStep(range: Amount, step: Amount): Amount | undefined {
  const [size = 0] = step.values;
  if (range.shape !== 'range' || range.step !== undefined || step.values.some((value) => value !== size)) return;
  if (!range.unit || !step.unit) return { ...range, step: size, unit: range.unit ?? step.unit };
  return sameDimension(range.unit, step.unit) ? { ...range, step: convert(size, step.unit, range.unit) } : undefined;
}

export function inUnit(amount: Amount, unit: Unit): Amount {
  const converted = (value: number) => convert(value, amount.unit ?? unit, unit);
  const step = amount.step === undefined ? undefined : converted(amount.step);
  return { ...amount, values: amount.values.map(converted), step };
}

const MOST_VALUES = 200;

/** The values from one end of a range to the other, which the step must reach. */
export function walk(from: number, to: number, step: number): number[] {
  const exact = Math.abs((to - from) / step);
  const count = Math.round(exact);
  if (!(count >= 1 && count < MOST_VALUES) || Math.abs(exact - count) > 1e-3) {
    throw new Rejection(
      `Steps of ${step} do not lead from ${from} to ${to} in a whole number of steps below ${MOST_VALUES}. ` +
        'Change the step or the ends of the range.',
    );
  }
  return Array.from({ length: count + 1 }, (_, index) => Number((from + ((to - from) * index) / count).toPrecision(6)));
}

/** Every value of a number, a list or a range with a step. */
export function valuesOf({ shape, values, step }: Amount): number[] {
  const [from = 0, to = 0] = values;
  if (shape !== 'range') return values;
  if (step === undefined) throw new Rejection(`The range from ${from} to ${to} has no step. In steps of what?`);
  return walk(from, to, step);
}
