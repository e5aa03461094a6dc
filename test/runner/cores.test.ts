import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { type CorePool, corePool } from '../../services/qe-runner/cores.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());
const settle = () => jest.runAllTimersAsync();

function borrow(pool: CorePool, most: number) {
  const [work, stop] = [Promise.withResolvers<void>(), new AbortController()];
  const run = { most, cores: 0, end: work.resolve, fail: work.reject, stop, ended: Promise.resolve<unknown>(0) };
  run.ended = pool
    .lend(most, stop.signal, (cores) => {
      run.cores = cores;
      return work.promise;
    })
    .catch((error) => error);
  return run;
}

test.each([
  ['a lone run gets every core', 8, [100], [8]],
  ['but no more than it can use', 8, [3], [3]],
  ['runs that start together share all the cores', 8, [100, 100, 100], [2, 3, 3]],
  ['what one cannot use goes to the others', 8, [1, 100], [1, 7]],
  ['in whichever order they came', 8, [100, 1], [7, 1]],
  ['with more runs than cores, the first get one each', 2, [100, 100, 100], [1, 1, 0]],
  ['even when a later one is smaller', 2, [100, 100, 1], [1, 1, 0]],
])('%s', async (_, size, wishes, shares) => {
  const pool = corePool(size);
  const runs = wishes.map((most) => borrow(pool, most));
  await settle();
  expect(runs.map(({ cores }) => cores)).toEqual(shares);
});

test('a run that fails gives its cores back, and one that is cancelled while waiting takes none', async () => {
  const pool = corePool(4);
  const first = borrow(pool, 4);
  await settle();
  const [cancelled, next] = [borrow(pool, 4), borrow(pool, 4)];
  cancelled.stop.abort('cancelled');
  expect(await cancelled.ended).toBe('cancelled');
  first.fail('broken');
  expect(await first.ended).toBe('broken');
  await settle();
  expect([cancelled.cores, next.cores]).toEqual([0, 4]);
});

test('cores are never lent twice, and none is idle while a run waits', async () => {
  const steps = fc.array(fc.oneof(fc.integer({ min: 1, max: 20 }), fc.constant('end')), { maxLength: 30 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 16 }), steps, async (size, steps) => {
    const pool = corePool(size);
    const runs: ReturnType<typeof borrow>[] = [];
    for (const step of steps) {
      if (step === 'end') runs.shift()?.end();
      else runs.push(borrow(pool, step));
      await settle();
      const lent = runs.reduce((sum, { cores }) => sum + cores, 0);
      expect(lent).toBeLessThanOrEqual(size);
      expect(runs.filter(({ cores, most }) => cores > most)).toEqual([]);
      if (runs.some(({ cores }) => cores === 0)) expect(lent).toBe(size);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
