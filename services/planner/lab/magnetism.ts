import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import type { KnownTraits } from '#lib/study/material.ts';
import type { Method } from '#lib/study/method.ts';
import type { Check } from '#lib/study/result.ts';
import type { Point } from './calculator.ts';
import type { Found } from './notebook.ts';

/** In μB per cell. Anything less is what is left of the starting guess. */
const SMALLEST_MOMENT = 0.03;

type State = Pick<Point, 'magnetization'>;

export function magneticOrderOf({ magnetization }: State) {
  if (!magnetization || magnetization.absolute < SMALLEST_MOMENT) return 'non-magnetic';
  const aligned = Math.abs(magnetization.total) / magnetization.absolute;
  // Even in a ferromagnet, some of the density between the atoms points the other way.
  if (aligned > 0.6) return 'ferromagnetic';
  return aligned < 0.02 ? 'antiferromagnetic' : 'ferrimagnetic';
}

/** None for a calculation without spin, which has no say in the matter. */
export function magneticAnswers(point: Point): Found[] {
  const { magnetization, structure, evidence } = point;
  if (!magnetization) return [];
  const at = { cell: formatFormula(compositionOf(structure)) };
  return [
    { quantity: 'total_magnetization', value: Math.abs(magnetization.total), at, evidence },
    { quantity: 'absolute_magnetization', value: magnetization.absolute, at, evidence },
    { quantity: 'magnetic_order', value: magneticOrderOf(point), evidence },
  ];
}

export function magneticChecks(states: State[], known: KnownTraits, method: Method): Check[] {
  const polarised = states.filter(({ magnetization }) => magnetization);
  if (polarised.length === 0) return [];
  const orders = [...new Set(polarised.map(magneticOrderOf))].sort();
  const totals = polarised.map(({ magnetization }) => Math.abs(magnetization?.total ?? 0));
  const range = [...new Set([Math.min(...totals), Math.max(...totals)].map((moment) => moment.toFixed(2)))].join(
    ' to ',
  );
  const found = `${orders.join(' or ')}, with ${range} μB per cell`;
  const check = (passed: boolean, detail: string) => [{ name: 'magnetic-state', passed, detail }];

  if (orders.length > 1) return check(false, `The magnetic state changes between the calculations: ${found}.`);
  const asked = method.spin === 'ferromagnetic';
  const expected = asked ? 'ferromagnetic' : known.magnetism;
  if (expected) {
    const wanted = expected === 'none' ? 'non-magnetic' : expected;
    const source = asked ? 'was asked for' : 'is known';
    return check(orders[0] === wanted, `The result is ${found}; a ${wanted} state ${source}.`);
  }
  if (orders[0] === 'non-magnetic') return check(true, 'The moments vanished from a polarised start.');
  return check(
    false,
    `The result is ${found}, but no other order was tried, so it may not be the ground state. Ask for "ferromagnetic" if that is the state you want.`,
  );
}
