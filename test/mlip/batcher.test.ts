import { expect, test } from '@jest/globals';
import { BatchCrash, Batcher } from '../../services/mlip/batcher.ts';

const never = new AbortController().signal;

function doubling(capacity: number) {
  const batcher = new Batcher<number, number>(capacity);
  const batches: number[][] = [];
  const signals: AbortSignal[] = [];
  const run = async ({ seal, signal }: any) => {
    signals.push(signal);
    await new Promise(setImmediate);
    const items: number[] = seal();
    batches.push(items);
    if (items.includes(13)) throw new BatchCrash(new Error('crashed'));
    return items.map((item) => 2 * item);
  };
  const submit = (item: number, signal = never, group = 'a') =>
    batcher.submit(group, item, item, run, signal).catch((error) => error.message ?? error);
  return { batches, signals, submit };
}

test('a batch holds one group, up to its capacity, and what is too large runs alone', async () => {
  const { batches, submit } = doubling(6);
  const results = await Promise.all([submit(1), submit(2), submit(1, never, 'b'), submit(3), submit(4), submit(9)]);
  expect(results).toEqual([2, 4, 2, 6, 8, 18]);
  expect(batches).toEqual([[1, 2, 3], [1], [4], [9]]);
});

test('after a crash each member runs alone', async () => {
  const { batches, submit } = doubling(100);
  expect(await Promise.all([1, 13, 2].map((item) => submit(item)))).toEqual([2, 'crashed', 4]);
  expect(batches).toEqual([[1, 13, 2], [1], [13], [2]]);
});

test('a batch outlives a cancelled member, and ends with its last', async () => {
  const { batches, signals, submit } = doubling(100);
  const [first, second] = [new AbortController(), new AbortController()];
  const some = Promise.all([submit(1, first.signal), submit(2)]);
  first.abort('cancelled');
  expect(await some).toEqual(['cancelled', 4]);
  const only = submit(3, second.signal);
  second.abort('stopping');
  expect(await Promise.all([only, submit(4)])).toEqual(['stopping', 8]);
  expect(batches).toEqual([[2], [4]]);
  expect(signals.map(({ reason }) => reason)).toEqual([undefined, 'stopping', undefined]);
});
