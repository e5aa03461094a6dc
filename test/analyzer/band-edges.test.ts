import { expect, test } from '@jest/globals';
import { bandEdges } from '../../services/analyzer/band-edges.ts';

const at = (x: number, ...energies: number[][]) => ({
  k: [x, 0, 0] as [number, number, number],
  energies,
  occupations: [],
});

test('edges at different points make an indirect gap', () => {
  const edges = bandEdges([[at(0, [-5, 0, 3]), at(0.5, [-4, -1, 1])]], 4, 0)!;
  expect([edges.valence.k[0], edges.conduction.k[0], edges.conduction.energy, edges.smallestDirectGap]).toEqual([
    0, 0.5, 1, 2,
  ]);
});

test('a later run takes an edge only when it is clearly better', () => {
  const path = [at(0, [0, 2])];
  expect(bandEdges([path, [at(0, [0.0004, 1.9996])]], 2, 0)).toMatchObject({
    valence: { run: 0 },
    conduction: { run: 0 },
  });
  expect(bandEdges([path, [at(0.3, [-1, 1.9])]], 2, 0)).toMatchObject({ valence: { run: 0 }, conduction: { run: 1 } });
});

test('overlapping bands, an odd electron or a fractional moment make a metal', () => {
  expect(bandEdges([[at(0, [0, 3]), at(0.5, [-2, -0.1])]], 2, 0)).toBeNull();
  expect(bandEdges([[at(0, [0, 3, 5])]], 3, 0)).toBeNull();
  expect(bandEdges([[at(0, [0, 1, 5], [0, 4, 5])]], 3, 0.8)).toBeNull();
});

test('the gap of a magnet spans both spins, and a half-metal has none', () => {
  expect(bandEdges([[at(0, [0, 1, 5], [0, 4, 5])]], 3, 1)).toMatchObject({
    valence: { energy: 1 },
    conduction: { energy: 4 },
  });
  expect(bandEdges([[at(0, [0, 1, 2], [0, 4, 5]), at(0.5, [0, 2.5, 3], [0, 4, 5])]], 3, 1)).toBeNull();
});
