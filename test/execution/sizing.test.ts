import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { keyOf } from '#lib/tasks/call.ts';
import { runPw } from '#lib/tasks/qe-runner.ts';
import { ranksWithin, sizeInClass, stopAfterSeconds } from '../../services/qe-runner/sizing.ts';

/** With the density and the cutoffs of silicon. */
function calculation(atoms: number, irreducibleKPoints: number, coreSeconds: number) {
  const a = Math.cbrt(20 * atoms);
  const lattice = [
    [a, 0, 0],
    [0, a, 0],
    [0, 0, a],
  ];
  const system = { ecutwfc: 30, ecutrho: 240, nbnd: 3 * atoms };
  return { input: { structure: { lattice, sites: Array(atoms) }, system }, irreducibleKPoints, coreSeconds };
}
const limits = { cores: 32, memoryGiB: 128, gpus: 0, timeLimitMinutes: 1440 };

test('a small calculation asks for little, and a large one for more', () => {
  expect(sizeInClass(calculation(2, 10, 20), limits, 1)).toMatchObject({ cores: 1, seconds: 900, memoryGiB: 0.75 });
  const large = sizeInClass(calculation(128, 4, 50_000), limits, 1);
  expect(large).toMatchObject({ cores: 32, ranks: 32, pools: 4, threads: 1, seconds: 15_625 });
  expect(large.memoryGiB).toBeGreaterThan(16);
  expect(large.memoryGiB).toBeLessThan(128);
});

test('with GPUs there is one rank for each, and the other cores are its threads', () => {
  const size = sizeInClass(calculation(64, 8, 9000), { ...limits, gpus: 4 }, 1);
  expect(size).toMatchObject({ gpus: 4, ranks: 4, pools: 4, threads: 8, cores: 32 });
});

test('no job exceeds its class, a second attempt gets all of it, and pw.x stops before the limit', async () => {
  const count = (max: number) => fc.integer({ min: 1, max });
  const classes = fc.record({ cores: count(128), memoryGiB: count(512), timeLimitMinutes: count(3000) });
  const property = fc.asyncProperty(count(300), count(500), fc.nat(1e7), classes, async (atoms, k, seconds, most) => {
    const [first, second] = [1, 2].map((attempt) =>
      sizeInClass(calculation(atoms, k, seconds), { ...most, gpus: 0 }, attempt),
    );
    expect(second).toEqual({ ...first, memoryGiB: most.memoryGiB, seconds: 60 * most.timeLimitMinutes });
    expect(first.cores).toBeLessThanOrEqual(most.cores);
    expect(first.memoryGiB).toBeLessThanOrEqual(second.memoryGiB);
    expect(first.seconds).toBeLessThanOrEqual(second.seconds);
    expect(first.ranks % first.pools).toBe(0);
    expect(stopAfterSeconds(first)).toBeGreaterThanOrEqual(first.seconds / 2);
    expect(stopAfterSeconds(first)).toBeLessThan(first.seconds);
  });
  await fc.assert(property, { seed: 1 });
});

test("under a worker's memory limit, a calculation gets fewer ranks, or fails if one is too many", () => {
  const within = (gibibytes: number) => ranksWithin(calculation(128, 4, 50_000), 4, gibibytes * 2 ** 30, 'cpu');
  expect([0, 64, 10].map(within)).toEqual([4, 4, 1]);
  expect(() => within(2)).toThrow(/limited to 2.0 GiB \(out-of-memory, in the resource class cpu\)/);
});

test('the estimate is no part of the key', () => {
  expect(keyOf(runPw, calculation(2, 10, 20), 'local')).toBe(keyOf(runPw, calculation(2, 10, 2e6), 'local'));
});
