import { expect, test } from '@jest/globals';
import { placeOnPath, samplePath } from '../../services/planner/recipes/band-structure/path.ts';

const side = 2 * Math.PI;
const path = samplePath(
  {
    segments: [
      { from: 'Γ', to: 'X', start: [0, 0, 0], end: [0.5, 0, 0] },
      { from: 'X', to: 'M', start: [0.5, 0, 0], end: [0.5, 0.5, 0] },
      { from: 'R', to: 'Z', start: [0.5, 0.5, 0.5], end: [0.5, 0, 0.5] },
    ],
  },
  [
    [side, 0, 0],
    [0, side, 0],
    [0, 0, side],
  ],
  0.126,
);

test('a jump shares one tick, and breaks the lines', () => {
  expect(path.ticks.map(({ label }) => label)).toEqual(['Γ', 'X', 'M|R', 'Z']);
  expect(path.stretches).toEqual([
    [0, 9],
    [9, 14],
  ]);
  expect(path.distances.at(-1)).toBeCloseTo(1.5);
});

test('points are named by where they lie', () => {
  const places = [
    [0, 0, 0],
    [0.375, 0, 0],
    [0.5, 0.5, 0],
    [0.5, 0.5, 0.5],
    [0.5, 0.375, 0.5],
    [0.1, 0.2, 0.3],
  ].map((k: any) => placeOnPath(path, k));
  expect(places).toEqual(['Γ', '75% of the way from Γ to X', 'M', 'R', '25% of the way from R to Z', undefined]);
});
