import { Rejection } from '#lib/errors.ts';
import { type Amount, inUnit } from './amounts.ts';
import { quantitiesOf } from './scan.ts';
import {
  areListed,
  beside,
  between,
  FILLER,
  is,
  outwards,
  senseOf,
  sensesOf,
  type Target,
  type Term,
} from './terms.ts';
import { sameDimension } from './units.ts';
import type { Quantity, RecipeEntry } from './vocabulary.ts';

interface Slot {
  target: Target;
  quantity: Quantity;
}

function within(amount: Amount, quantity: Quantity, bounds?: [number, number]): boolean {
  return !!bounds && inUnit(amount, quantity.unit).values.every((value) => value >= bounds[0] && value <= bounds[1]);
}

function fits(amount: Amount, quantity: Quantity): boolean {
  if (!quantity.shapes.includes(amount.shape)) return false;
  const isComparable = amount.unit && sameDimension(amount.unit, quantity.unit);
  if (isComparable && quantity.bounds) return within(amount, quantity, quantity.bounds);
  return amount.unit ? Boolean(isComparable) : within(amount, quantity, quantity.unitless);
}

function fitsUnlabelled(amount: Amount, quantity: Quantity): boolean {
  return !!amount.unit && fits(amount, quantity) && within(amount, quantity, quantity.unlabelled);
}

/** The recipes that the request names by a property, or by an amount that only they take. */
export function recipesAskedFor(terms: Term[], recipes: RecipeEntry[]): RecipeEntry[] {
  const amounts = terms.flatMap((term) => sensesOf(term, 'amount').map(({ amount }) => amount));
  const labelled = terms.flatMap((term) => sensesOf(term, 'label').map(({ quantity }) => quantity));
  const hasProperty = terms.some((term) => is(term, 'property'));
  const isGiven = (quantity: Quantity) =>
    amounts
      .filter(({ shape }) => !(shape === 'list' && quantity.listsAreSteps && hasProperty))
      .some((amount) => (labelled.includes(quantity) ? fits : fitsUnlabelled)(amount, quantity));
  return recipes.filter(
    (recipe) =>
      terms.some((term) => senseOf(term, 'property')?.recipe === recipe) ||
      terms.some((term) => sensesOf(term, 'setting').some(({ target, implies }) => implies && target === recipe)) ||
      recipe.words.quantities?.some((quantity) => quantity.implies && isGiven(quantity)),
  );
}

/** Pairs an amount with a quantity: by the label beside it, else by one earlier in the sentence, else by its unit. */
function findSlot(
  terms: Term[],
  term: Term,
  amount: Amount,
  slots: Slot[],
  used: Set<Term>,
): [Slot, Term?] | undefined {
  const labelled = (label: Term | undefined, test: (quantity: Quantity) => unknown = () => true): [Slot, Term][] => {
    const named = sensesOf(label, 'label').map(({ quantity }) => quantity);
    const slot = slots.find(({ quantity }) => named.includes(quantity) && fits(amount, quantity) && test(quantity));
    return slot && label ? [[slot, label]] : [];
  };
  const [before, after] = [outwards(terms, term, -1), outwards(terms, term, 1)];
  const near = [beside(terms, term, -1), beside(terms, term, 1)].filter((label) => label && !used.has(label));
  const adjacent = near.flatMap((label) => labelled(label));
  // In "the lattice constant over ±5% in volume", the property is asked for and the other word is the label.
  if (adjacent[0]?.[0].quantity.ambiguity) adjacent.reverse();
  const far = [...before, ...after].flatMap((label) => labelled(label, ({ farReaching }) => farReaching));
  // A far label yields to a near one that names something its amount could not be mistaken for.
  const yields = adjacent[0] && !fitsUnlabelled(amount, adjacent[0][0].quantity);
  if (far[0] && !yields) return [far[0][0], adjacent[0]?.[1] ?? far[0][1]];
  const earlier = before
    .filter((label) => !used.has(label) && !is(label, 'property'))
    .flatMap((label) => labelled(label));
  const alone = slots.filter(({ quantity }) => fitsUnlabelled(amount, quantity));
  return adjacent[0] ?? earlier[0] ?? (alone[0] && alone.length === 1 ? [alone[0]] : undefined);
}

/** "Below 1 GPa" sets no pressure, and "a 2x2x2 cell" no k-points. */
function isMistaken(terms: Term[], term: Term, { target, quantity }: Slot, label: Term | undefined): boolean {
  const [before, after] = [outwards(terms, term, -1)[0], outwards(terms, term, 1)[0]];
  const { isLimit, unit, after: word } = quantity;
  if (word && before?.text.toLowerCase() !== word) return true;
  if (!isLimit && /(below|above|than|<|≤)$/i.test(before?.text ?? '')) return true;
  const isCell = typeof target === 'object' && target.words.builds;
  return unit === 'mesh' && !label && !isCell && (is(after, 'substance', 'phase') || /cell/i.test(after?.text ?? ''));
}

function unbound(terms: Term[], term: Term, amount: Amount): Rejection {
  const before = beside(terms, term, -1);
  if (is(before, 'substance') && /^\d{3,4}$/.test(term.text)) {
    return new Rejection(
      `"${before?.text} ${term.text}" looks like a surface. Put its indices in brackets, as in "Pt(111)".`,
    );
  }
  const label = is(before, 'filler') ? undefined : senseOf(before, 'label');
  const unit = label?.quantity.unit;
  if (label && unit !== 'mesh' && unit !== 'count' && !(amount.unit && unit && sameDimension(amount.unit, unit))) {
    return new Rejection(`Is "${term.text}" the ${label.quantity.name}? Give that with a unit such as ${unit}.`);
  }
  return new Rejection(
    `Solido cannot tell what "${term.text}" sets in this request. Name the setting beside it, with its unit, ` +
      'as in "a cutoff of 60 Ry" or "an 8x8x8 mesh", or leave it out.',
  );
}

function describe({ shape, values, step }: Amount, { name, unit }: Quantity): string {
  const items =
    unit === 'mesh' && values.length % 3 === 0
      ? values.flatMap((_, at) => (at % 3 === 0 ? [values.slice(at, at + 3).join('×')] : []))
      : values;
  const suffix = unit === 'mesh' || unit === 'count' ? '' : ` ${unit}`;
  const steps = step === undefined ? '' : ` in steps of ${step}${suffix}`;
  return `${name}: ${items.join(shape === 'range' ? ' to ' : ', ')}${suffix}${steps}`;
}

/** "Scaling the lattice constant by 2% either way" must not pass for 2% of the volume. */
function refuseAmbiguous(
  terms: Term[],
  term: Term,
  quantity: Quantity,
  label: Term | undefined,
  used: Set<Term>,
): void {
  const isListed = (other: Term) => label && is(other, 'property') && areListed(terms, other, label);
  if (quantity.ambiguity && is(label, 'property') && terms.some(isListed)) throw new Rejection(quantity.ambiguity);
  if (quantity.ambiguity || is(label, 'property')) return;
  for (const other of terms.filter((one) => !used.has(one))) {
    const rival = sensesOf(other, 'label').find((sense) => sense.quantity.ambiguity)?.quantity;
    const isNear = !is(other, 'property') || between(terms, other, term).every((gap) => is(gap, 'filler', 'in'));
    if (rival?.ambiguity && rival.unit === quantity.unit && isNear) throw new Rejection(rival.ambiguity);
  }
}

/** A list that one of the request's recipes scans is not a list of methods. */
function slotsFor(amount: Amount, slots: Slot[]): Slot[] {
  const scans = amount.shape === 'list' ? slots.filter(({ quantity }) => quantity.listsAreSteps) : [];
  const isScanned = ({ unit }: Quantity) => scans.some(({ quantity }) => quantity.unit === unit);
  return slots.filter(({ target, quantity }) => target !== 'method' || !isScanned(quantity));
}

/** Turns every amount into a setting, or refuses it. A label that has found its amount means nothing more. */
export function bindAmounts(terms: Term[], recipes: RecipeEntry[]): void {
  const hasMethod = recipes.length === 0 || recipes.some(({ words }) => !words.builds && !words.takesNoMethod);
  const slots = quantitiesOf(recipes).filter(
    ({ target, quantity }) => hasMethod || target !== 'method' || quantity.unit !== 'mesh',
  );
  const used = new Set<Term>();
  for (const term of terms) {
    let amount = senseOf(term, 'amount')?.amount;
    if (!amount) continue;
    // pw.x's own way to write a mesh: "k-points 8 8 8".
    if (/^\d+ \d+ \d+$/.test(term.text)) amount = { ...amount, shape: 'single', unit: 'mesh' };
    const [slot, label] = findSlot(terms, term, amount, slotsFor(amount, slots), used) ?? [];
    if (!slot || isMistaken(terms, term, slot, label)) throw unbound(terms, term, amount);
    const { target, quantity } = slot;
    refuseAmbiguous(terms, term, quantity, label, used);
    const converted = inUnit(amount, quantity.unit);
    const meaning = describe(converted, quantity);
    const choices = [quantity.read(converted)].flat();
    term.senses = [{ kind: 'setting', target, meaning, choices, implies: quantity.implies }];
    if (!label) continue;
    used.add(label);
    // "Gaussian smearing of 0.01 Ry" still sets the kind of smearing.
    const kept = sensesOf(label, 'setting').filter((setting) => setting.target === 'method');
    label.senses = [...(kept.length > 0 ? kept : [FILLER]), ...sensesOf(label, 'label')];
  }
  for (const label of used) label.senses = label.senses.filter(({ kind }) => kind !== 'label');
}
