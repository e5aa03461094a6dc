import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { findOverlap, hasVacuum } from '#lib/crystal/contacts.ts';
import { latticeFrom } from '#lib/crystal/lattice.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { add, apply, norm, subtract } from '#lib/crystal/vector.ts';
import { between, largestDifference, redescriptions, SEEDED, structures } from './arbitraries.ts';

const box = (a: number, b: number, c: number, element: string, ...positions: any[]) => ({
  lattice: latticeFrom({ a, b, c, alpha: 90, beta: 90, gamma: 90 }),
  sites: positions.map((position) => ({ element, position })),
});

test('the bins find the same neighbours as a search of every image', async () => {
  const range = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];
  const images: any[] = range.flatMap((x) => range.flatMap((y) => range.map((z) => [x, y, z])));
  await fc.assert(
    fc.property(structures, between(0.51, 5.01), (structure, cutoff) => {
      const { lattice, sites } = structure;
      const expected = sites
        .flatMap((site) =>
          images.map((image) => norm(apply(subtract(add(site.position, image), sites[0].position), lattice))),
        )
        .filter((distance) => distance < cutoff);
      const found = [0, ...neighbourFinder(structure, cutoff)(0).map((each) => each.distance)];
      const sorted = (values: number[]) => values.toSorted((a, b) => a - b);
      expect(largestDifference(sorted(found), sorted(expected))).toBeLessThan(1e-9);
    }),
    SEEDED,
  );
});

test("overlaps are found across the boundary, and with an atom's own image", () => {
  expect(findOverlap(box(5, 5, 5, 'Si', [0.02, 0, 0], [0.98, 0, 0]))).toEqual({
    first: 0,
    second: 1,
    distance: expect.closeTo(0.2),
  });
  expect(findOverlap(box(1e-4, 500, 500, 'Si', [0, 0, 0]))).toMatchObject({ first: 0, second: 0 });
  expect(findOverlap(box(5, 5, 5, 'H', [0, 0, 0], [0.148, 0, 0]))).toBeUndefined();
});

test.each([
  ['a crystal', false, box(2.5, 2.5, 2.5, 'Cu', [0, 0, 0])],
  ['layers 3.5 Å apart', false, box(1.5, 1.5, 3.5, 'C', [0, 0, 0])],
  ['a slab', true, box(2.5, 2.5, 12, 'Cu', [0, 0, 0.9], [0.5, 0.5, 0.05])],
  ['a wire', true, box(2.5, 10, 10, 'Cu', [0, 0, 0])],
  ['a molecule', true, box(8, 8, 8, 'O', [0, 0, 0], [0.15, 0, 0])],
])('vacuum in %s is %s, however the cell is chosen', async (_, expected, structure) => {
  await fc.assert(
    fc.property(redescriptions, (redescribe) => hasVacuum(redescribe(structure)) === expected),
    { ...SEEDED, numRuns: 20 },
  );
});
