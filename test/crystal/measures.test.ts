import { expect, test } from '@jest/globals';
import { densityOf, shortestBond } from '../../lib/crystal/measures.ts';

const fcc = (a: number, sites): any => ({
  lattice: [
    [0, a / 2, a / 2],
    [a / 2, 0, a / 2],
    [a / 2, a / 2, 0],
  ],
  sites,
});

test('aluminium has its handbook density, and its neighbours are its own images', () => {
  const aluminium = fcc(4.0495, [{ element: 'Al', position: [0, 0, 0] }]);
  expect(densityOf(aluminium)).toBeCloseTo(2.699, 2);
  expect(shortestBond(aluminium)).toEqual({ between: 'Al-Al', length: expect.closeTo(4.0495 / Math.SQRT2) });
});

test("rock salt's bond is half its cell", () => {
  const salt = fcc(5.64, [
    { element: 'Na', position: [0, 0, 0] },
    { element: 'Cl', position: [0.5, 0.5, 0.5] },
  ]);
  expect(shortestBond(salt)).toEqual({ between: 'Na-Cl', length: expect.closeTo(2.82) });
});
