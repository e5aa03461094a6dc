import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatFormula, parseFormula, reduced, sameComposition } from '#lib/crystal/formula.ts';
import { latticeFrom, parametersOf, reciprocal, volumeOf } from '#lib/crystal/lattice.ts';
import { withVolume } from '#lib/crystal/structure.ts';
import { apply, cross, determinant, dot, inverse, multiply, transpose } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import {
  between,
  cellParameters,
  largestDifference,
  lattices,
  rotations,
  SEEDED,
  structures,
  vectors,
} from './arbitraries.ts';

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];

test('matrices invert, compose and multiply their determinants', async () => {
  await fc.assert(
    fc.property(lattices, lattices, vectors(), (a, b, v) => {
      expect(largestDifference(multiply(a, inverse(a)).flat(), IDENTITY)).toBeLessThan(1e-12);
      expect(largestDifference(apply(apply(v, a), b), apply(v, multiply(a, b)))).toBeLessThan(1e-10);
      expect(determinant(multiply(a, b))).toBeCloseTo(determinant(a) * determinant(transpose(b)), 6);
    }),
    SEEDED,
  );
});

test('the cross product obeys the identity of Lagrange', async () => {
  await fc.assert(
    fc.property(vectors(), vectors(), (a, b) => {
      expect(dot(cross(a, b), cross(a, b))).toBeCloseTo(dot(a, a) * dot(b, b) - dot(a, b) ** 2, 12);
    }),
    SEEDED,
  );
});

test('cell parameters come back from a lattice in any orientation', async () => {
  await fc.assert(
    fc.property(cellParameters, rotations, (cell, rotation) => {
      const found = parametersOf(multiply(latticeFrom(cell), rotation));
      expect(largestDifference(Object.values(found), Object.values(cell))).toBeLessThan(1e-9);
    }),
    SEEDED,
  );
});

test('reciprocal vectors are dual to the lattice, with the factor 2π', async () => {
  await fc.assert(
    fc.property(lattices, (lattice) => {
      const products = multiply(lattice, transpose(reciprocal(lattice))).flat();
      expect(
        largestDifference(
          products,
          IDENTITY.map((entry) => 2 * Math.PI * entry),
        ),
      ).toBeLessThan(1e-10);
    }),
    SEEDED,
  );
});

test('a change of volume keeps the shape', async () => {
  await fc.assert(
    fc.property(structures, between(10, 500), (structure, volume) => {
      const { lattice } = withVolume(structure, volume);
      expect(volumeOf(lattice)).toBeCloseTo(volume, 8);
      expect(parametersOf(lattice).beta).toBeCloseTo(parametersOf(structure.lattice).beta, 8);
    }),
    SEEDED,
  );
});

test('a formula reads back as written, and multiples of it are the same composition', async () => {
  const compositions = fc.dictionary(fc.constantFrom('C', 'O', 'Co', 'N', 'I', 'Ni'), fc.integer({ min: 1, max: 40 }), {
    minKeys: 1,
  });
  await fc.assert(
    fc.property(compositions, fc.integer({ min: 2, max: 9 }), (composition, copies) => {
      const formula = formatFormula(composition);
      const multiple = parseFormula(`(${formula})${copies}`);
      expect(parseFormula(formula)).toEqual(composition);
      expect(reduced(multiple)).toEqual(reduced(composition));
      expect(sameComposition(multiple, composition)).toBe(true);
      expect(sameComposition(parseFormula(`${formula}H`), composition)).toBe(false);
    }),
    SEEDED,
  );
});

test.each(['', 'Xx2', 'Ca(OH', 'CaOH)2', 'Si0', '2H', 'mgo', 'Mg O'])('"%s" is no formula', (text) => {
  expect(() => parseFormula(text)).toThrow(Rejection);
});
