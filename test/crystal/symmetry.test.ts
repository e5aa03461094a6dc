import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { latticeFrom } from '#lib/crystal/lattice.ts';
import { analyseSymmetry } from '#lib/crystal/moyo.ts';
import { volumePerAtom } from '#lib/crystal/structure.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { determinant } from '#lib/crystal/vector.ts';
import { largestDifference, numbersOf, redescriptions } from './arbitraries.ts';
import { cellFor, crystal, GENERAL } from './crystals.ts';

test.each(Array.from({ length: 230 }, (_, i) => i + 1))(
  'any description of a crystal in group %i gives one exact cell',
  async (group) => {
    const structure = crystal(group, cellFor(group), GENERAL);
    const { symmetry, primitive } = standardise(structure);
    expect(symmetry.spaceGroup).toBe(group);
    expect(analyseSymmetry(primitive, 1e-7).spaceGroup).toBe(group);
    expect(volumePerAtom(primitive)).toBeCloseTo(volumePerAtom(structure), 6);
    expect(determinant(primitive.lattice)).toBeGreaterThan(0);
    await fc.assert(
      fc.property(redescriptions, (redescribe) => {
        const again = standardise(redescribe(structure), Object.keys(GENERAL));
        expect(again.symmetry.spaceGroup).toBe(group);
        expect(largestDifference(numbersOf(again.primitive), numbersOf(primitive))).toBeLessThan(1e-7);
      }),
      { seed: group, numRuns: group <= 74 ? 6 : 1, endOnFailure: true },
    );
  },
);

const wurtzite = (third: number, shift = 0) => ({
  lattice: latticeFrom({ a: 3.25, b: 3.25, c: 5.2, alpha: 90, beta: 90, gamma: 120 }),
  sites: [
    { element: 'Zn', position: [third + shift / 3.25, 1 - third, 0] },
    { element: 'Zn', position: [1 - third, third, 0.5] },
    { element: 'O', position: [third, 1 - third, 0.382] },
    { element: 'O', position: [1 - third, third, 0.882] },
  ] as any,
});

test('rounded coordinates become exact, and a distortion of 0.01 Å stays', () => {
  expect(standardise(wurtzite(0.3333))).toMatchObject({ primitive: standardise(wurtzite(1 / 3)).primitive });
  expect(standardise(wurtzite(1 / 3, 0.01)).symmetry.spaceGroup).toBeLessThan(143);
  expect(standardise(crystal(139, { a: 2.87, b: 2.87, c: 2.88 }, { Fe: [0, 0, 0] })).symmetry.spaceGroup).toBe(139);
});

test.each([
  ['diamond', crystal(227, cellFor(227), { C: [1 / 8, 1 / 8, 1 / 8] }), 1, 0],
  ['wurtzite', wurtzite(1 / 3), 2, 1],
  ['rutile', crystal(136, { a: 4.6, b: 4.6, c: 3 }, { Ti: [0, 0, 0], O: [0.305, 0.305, 0] }), 2, 1],
  ['Pmmm', crystal(47, cellFor(47), GENERAL), 3, 9],
  ['Pm', crystal(6, cellFor(6), GENERAL), 4, 7],
  ['P1', crystal(1, cellFor(1), GENERAL), 6, 6],
])('the freedom that symmetry leaves %s', (_, structure, freeStrains, freeCoordinates) => {
  expect(standardise(structure).symmetry).toMatchObject({ freeStrains, freeCoordinates });
});

test('a supercell of thousands of atoms folds back, unless one atom differs', () => {
  const unit = wurtzite(1 / 3);
  const repeated = (counts: number[]): any => ({
    lattice: unit.lattice.map((vector, i) => vector.map((entry) => entry * counts[i])),
    sites: [...Array(counts[0] * counts[1] * counts[2]).keys()].flatMap((n) => {
      const cell = [n % counts[0], Math.floor(n / counts[0]) % counts[1], Math.floor(n / counts[0] / counts[1])];
      return unit.sites.map((site: any) => ({
        ...site,
        position: site.position.map((x: number, i: number) => (x + cell[i]) / counts[i]),
      }));
    }),
  });
  expect(
    largestDifference(numbersOf(standardise(repeated([12, 7, 10])).primitive), numbersOf(standardise(unit).primitive)),
  ).toBeLessThan(1e-8);
  const displaced = repeated([4, 4, 2]);
  displaced.sites[5].position[2] += 0.002;
  expect(standardise(displaced).primitive.sites).toHaveLength(128);
});
