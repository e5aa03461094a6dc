import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { mostUsefulRanks, poolsFor } from '../../services/qe-runner/layout.ts';

test.each([
  [1, 10, 1],
  [8, 100, 8],
  [8, 3, 2],
  [7, 6, 1],
  [12, 5, 4],
  [16, 1, 1],
])('%i ranks and %i k-points make %i pools', (ranks, kPoints, pools) => {
  expect(poolsFor(ranks, kPoints)).toBe(pools);
});

test('pools divide the ranks, each has a k-point, and no more would do', async () => {
  const count = fc.integer({ min: 1, max: 256 });
  const property = fc.asyncProperty(count, count, async (ranks, kPoints) => {
    const possible = Array.from({ length: kPoints }, (_, index) => index + 1).filter((pools) => ranks % pools === 0);
    expect(poolsFor(ranks, kPoints)).toBe(possible.at(-1));
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  [1, 1, 1],
  [2, 10, 10],
  [5, 4, 12],
  [64, 1, 32],
])('%i atoms and %i k-points can use %i ranks', (atoms, irreducibleKPoints, ranks) => {
  expect(mostUsefulRanks({ input: { structure: { sites: Array(atoms) } }, irreducibleKPoints })).toBe(ranks);
});
