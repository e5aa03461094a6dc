import { Rejection } from '../errors.ts';
import { elementOf } from './elements.ts';
import { gcd } from './integers.ts';
import type { Structure } from './structure.ts';

/** Amount of each element, in the order written. */
export type Composition = Record<string, number>;

export function compositionOf({ sites }: Structure): Composition {
  const composition: Composition = {};
  for (const { element } of sites) composition[element] = (composition[element] ?? 0) + 1;
  return composition;
}

/** Reads "TiO2" or "Ca(OH)2". */
export function parseFormula(formula: string): Composition {
  const malformed = () => new Rejection(`"${formula}" is not a chemical formula. Write it like MgO, TiO2 or Ca(OH)2.`);
  const enclosing: Composition[] = [];
  let group: Composition = {};
  let length = 0;
  for (const [text, token = '', digits] of formula.matchAll(/([A-Z][a-z]?|\(|\))(\d+(?:\.\d+)?)?/gy)) {
    length += text.length;
    const count = Number(digits ?? 1);
    if (count === 0 || (token === '(' && digits)) throw malformed();
    if (token === '(') {
      enclosing.push(group);
      group = {};
      continue;
    }
    const part = token === ')' ? group : { [elementOf(token).symbol]: 1 };
    const target = token === ')' ? enclosing.pop() : group;
    if (!target) throw malformed();
    for (const [element, amount] of Object.entries(part)) target[element] = (target[element] ?? 0) + amount * count;
    group = target;
  }
  if (length < formula.length || enclosing.length > 0 || Object.keys(group).length === 0) throw malformed();
  return group;
}

export function formatFormula(composition: Composition): string {
  return Object.entries(composition)
    .map(([element, amount]) => element + (amount === 1 ? '' : Number(amount.toFixed(4))))
    .join('');
}

/** Divides whole amounts by their greatest common divisor. */
export function reduced(composition: Composition): Composition {
  const amounts = Object.values(composition);
  if (!amounts.every(Number.isInteger)) return composition;
  const divisor = amounts.reduce(gcd, 0);
  return Object.fromEntries(Object.entries(composition).map(([element, amount]) => [element, amount / divisor]));
}

export function totalOf(composition: Composition): number {
  let total = 0;
  for (const element in composition) total += composition[element] ?? 0;
  return total;
}

/** Whether the atomic fractions agree, whatever the order and the size of the formula unit. */
export function sameComposition(a: Composition, b: Composition, tolerance = 1e-6): boolean {
  const [totalA, totalB] = [totalOf(a), totalOf(b)];
  const agrees = (element: string) => Math.abs((a[element] ?? 0) / totalA - (b[element] ?? 0) / totalB) <= tolerance;
  return Object.keys(a).every(agrees) && Object.keys(b).every(agrees);
}
