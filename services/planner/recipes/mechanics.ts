import type { Structure } from '#lib/crystal/structure.ts';
import { trace, triple } from '#lib/crystal/vector.ts';
import type { Check } from '#lib/study/result.ts';
import { findSymmetry } from '#lib/tasks/geometry.ts';
import type { Point } from '../lab/calculator.ts';
import type { Lab } from '../lab/lab.ts';
import type { Found } from '../lab/notebook.ts';

export const energyPerAtom = ({ energy, structure }: Point): number => energy / structure.sites.length;

export const pressureOf = ({ stress }: Point): number => -trace(stress) / 3;

/** None for a cell with vacuum, where it would depend on how much there is. */
export const pressureAnswers = ({ material }: Lab, point: Point): Found[] =>
  material.hasVacuum ? [] : [{ quantity: 'pressure', value: pressureOf(point), evidence: point.evidence }];

/** The largest component along which an atom is free to move. */
export function largestForce({ forces, structure }: Point): number {
  const free = forces.flatMap((force, site) =>
    triple((i) => (structure.sites[site]?.fixed?.[i] ? 0 : Math.abs(force[i]))),
  );
  return free.reduce((largest, component) => Math.max(largest, component), 0);
}

/** The largest component of the stress that a pressure does not account for. */
export function residualStress({ stress }: Point, pressureGPa: number): number {
  return Math.max(...triple((i) => triple((j) => Math.abs(stress[i][j] + (i === j ? pressureGPa : 0)))).flat());
}

/** The last calculation of a relaxation has a fresh basis, so it may land a little outside what the optimiser met. */
export const SLACK = 2;

export function forcesConverged(points: Point[], threshold: number): Check {
  const force = Math.max(...points.map(largestForce));
  const limit = SLACK * threshold;
  return {
    name: 'forces-converged',
    passed: force <= limit,
    detail: `The largest force left is ${force.toFixed(4)} eV/Å, against a limit of ${limit} eV/Å.`,
  };
}

/** The conventional cell's lengths, with whatever else of its shape the symmetry leaves free. */
export async function latticeAnswers(lab: Lab, structure: Structure, evidence: string[]): Promise<Found[]> {
  const { conventional, spaceGroup, freeStrains } = await lab.call(findSymmetry, structure);
  const angles = spaceGroup <= 2 ? (['alpha', 'beta', 'gamma'] as const) : spaceGroup <= 15 ? (['beta'] as const) : [];
  const parameters = (['a', 'b', 'c', ...angles] as const).map(
    (name): Found => ({ quantity: `lattice_${name}`, value: conventional[name], evidence }),
  );
  return freeStrains > 1
    ? [...parameters, { quantity: 'c_over_a', value: conventional.c / conventional.a, evidence }]
    : parameters;
}
