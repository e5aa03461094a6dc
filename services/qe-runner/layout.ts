import type { PwJob } from '#lib/tasks/qe-runner.ts';

/** Within one pool, ranks stop paying off at about this many atoms each. */
const ATOMS_PER_RANK = 2;

export const mostUsefulRanks = ({ input, irreducibleKPoints }: PwJob): number =>
  irreducibleKPoints * Math.ceil(input.structure.sites.length / ATOMS_PER_RANK);

/** Pools hardly communicate, so there are as many as divide the ranks and still get a k-point each. */
export function poolsFor(ranks: number, irreducibleKPoints: number): number {
  let pools = Math.min(ranks, irreducibleKPoints);
  while (ranks % pools !== 0) pools--;
  return pools;
}
