import * as fc from 'fast-check';
import { latticeFrom } from '#lib/crystal/lattice.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { add, apply, inverse, type Mat3, multiply, type Vec3 } from '#lib/crystal/vector.ts';

export const SEEDED = { seed: 1, numRuns: 100 };

export const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((n) => min + ((max - min) * n) / 1e6);
export const vectors = (size = 1) => fc.tuple(between(-size, size), between(-size, size), between(-size, size));

const [length, angle] = [between(3, 9), between(70, 110)];
export const cellParameters = fc.record({ a: length, b: length, c: length, alpha: angle, beta: angle, gamma: angle });

export const rotations = vectors(Math.PI).map(([x, y, z]) => {
  const turn = (t: number): Mat3 => [
    [0, Math.cos(t), Math.sin(t)],
    [0, -Math.sin(t), Math.cos(t)],
    [1, 0, 0],
  ];
  return multiply(multiply(turn(x), turn(y)), turn(z));
});

export const lattices = fc
  .tuple(cellParameters, rotations)
  .map(([cell, rotation]) => multiply(latticeFrom(cell), rotation));

export const structures = fc.record({
  lattice: lattices,
  sites: fc.array(fc.record({ element: fc.constantFrom('H', 'O', 'Si', 'Fe'), position: vectors() }), {
    minLength: 1,
    maxLength: 6,
  }),
});

/** Another description of the same crystal: other cell vectors of either hand, origin, orientation and atom order. */
export const redescriptions = fc
  .record({
    shear: fc.tuple(...Array(3).fill(fc.integer({ min: -1, max: 1 }))),
    hand: fc.constantFrom(1, -1),
    doubled: fc.boolean(),
    origin: vectors(),
    rotation: rotations,
  })
  .map(({ shear: [p, q, r], hand, doubled, origin, rotation }: any) => (structure: Structure): Structure => {
    const change: Mat3 = [doubled ? [2 * p, 0, 2] : [p, 0, 1], [hand, 0, 0], [q, 1, r]];
    const copies: Vec3[] = doubled
      ? [
          [0, 0, 0],
          [p, 0, 1],
        ]
      : [[0, 0, 0]];
    return {
      lattice: multiply(multiply(change, structure.lattice), rotation),
      sites: copies
        .flatMap((copy) =>
          structure.sites.map((site) => ({
            ...site,
            position: add(apply(add(site.position, copy), inverse(change)), origin),
          })),
        )
        .reverse(),
    };
  });

export const largestDifference = (a: number[], b: number[]) =>
  a.length === b.length ? Math.max(...a.map((value, i) => Math.abs(value - b[i]))) : Number.POSITIVE_INFINITY;

export const numbersOf = ({ lattice, sites }: Structure) => [
  ...lattice.flat(),
  ...sites.flatMap((site) => site.position),
];
