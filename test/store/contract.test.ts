import { hash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Failure } from '#lib/errors.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { cleanup, type Defer, temporaryFolder } from '../support/cleanup.ts';

/** Each row gives one empty store as two processes would have it. */
const STORES: { name: string; open(defer: Defer): Promise<[FileStore, FileStore]> }[] = [
  {
    name: 'the folder store',
    async open(defer) {
      const root = join(temporaryFolder(defer), 'not yet there');
      return [folderStore(root), folderStore(root)];
    },
  },
];

const defer = cleanup(afterEach);

describe.each(STORES)('$name', ({ open }) => {
  let [store, other]: FileStore[] = [];
  let folder: string;
  beforeEach(async () => {
    [store, other] = await open(defer);
    folder = temporaryFolder(defer);
  });

  test('gives any bytes back in every way, under their SHA-256', async () => {
    const roundTrip = fc.asyncProperty(fc.uint8Array(), async (bytes) => {
      const [ref, copy] = [await store.put(bytes), join(folder, 'new/folder/copy')];
      expect(ref).toBe(hash('sha256', bytes));
      expect(await other.has(ref)).toBe(true);
      await other.copyTo(ref, copy);
      for (const content of [await other.read(ref), await buffer(other.stream(ref)), readFileSync(copy)])
        expect([...content]).toEqual([...bytes]);
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 30, examples: [[new Uint8Array()]] });
  });

  test('stores text as UTF-8', async () => {
    expect(await store.put('5.43 Å')).toBe(await store.put(Buffer.from('5.43 Å')));
  });

  test('keeps a file as it was, whatever happens to the original or to a copy', async () => {
    const [original, copy, content] = [join(folder, 'original'), join(folder, 'copy'), randomBytes(12e6)];
    writeFileSync(original, content);
    const ref = await store.putFile(original);
    await store.copyTo(ref, copy);
    for (const path of [original, copy]) writeFileSync(path, 'changed');
    expect(ref).toBe(hash('sha256', content));
    expect(content.equals(await other.read(ref))).toBe(true);
  });

  test('says what to check when a file is absent', async () => {
    const ref = hash('sha256', 'never stored');
    expect(await store.has(ref)).toBe(false);
    await expect(store.read(ref)).rejects.toThrow(Failure);
    await expect(store.copyTo(ref, join(folder, 'copy'))).rejects.toThrow(/SOLIDO_DATA/);
    await expect(buffer(store.stream(ref))).rejects.toBeDefined();
  });

  test('takes the same file from many writers at once', async () => {
    const content = randomBytes(1e6);
    const refs = await Promise.all([store, other, store, other].map((writer) => writer.put(content)));
    expect(new Set(refs).size).toBe(1);
    expect(content.equals(await store.read(refs[0]))).toBe(true);
  });

  test('replaces an entry so that a reader sees one whole version', async () => {
    expect(await other.readEntry('results/ab/key')).toBeUndefined();
    const versions = Array.from({ length: 10 }, (_, index) => Buffer.alloc(2e6, index));
    await store.putEntry('results/ab/key', versions[0]);
    let writing = true;
    const writes = (async () => {
      for (const version of versions) await store.putEntry('results/ab/key', version);
      writing = false;
    })();
    while (writing) {
      const seen = await other.readEntry('results/ab/key');
      expect(versions.some((version) => version.equals(seen))).toBe(true);
    }
    await writes;
    expect(versions[9].equals(await other.readEntry('results/ab/key'))).toBe(true);
  });
});
