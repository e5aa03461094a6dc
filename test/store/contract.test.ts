import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Failure } from '#lib/errors.ts';
import { currentOutages, Outage } from '#lib/outage.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { openFileStore } from '#lib/store/open.ts';
import { cleanup, type Defer, temporaryFolder } from '../support/cleanup.ts';
import { s3Server } from '../support/s3.ts';
import { until } from '../support/waiting.ts';

const deferToEnd = cleanup(afterAll);
let s3: Awaited<ReturnType<typeof s3Server>>;
beforeAll(async () => {
  s3 = await s3Server(deferToEnd);
});
const openBucket = (filesUrl: string, signal?: AbortSignal, env = s3.env) =>
  openFileStore({ data: '', filesUrl }, signal, env);

/** Each row gives one empty store as two processes would have it. */
const STORES: { name: string; open(defer: Defer): Promise<[FileStore, FileStore]> }[] = [
  {
    name: 'the folder store',
    async open(defer) {
      const root = join(temporaryFolder(defer), 'not yet there');
      return [folderStore(root), folderStore(root)];
    },
  },
  {
    name: 'the S3 store',
    open() {
      const url = s3.newStore();
      return Promise.all([openBucket(url), openBucket(url)]);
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
    await expect(store.copyTo(ref, join(folder, 'copy'))).rejects.toThrow(/SOLIDO_(DATA|FILES_URL)/);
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

describe('a bucket', () => {
  test('is made only when the address says so', async () => {
    const url = `s3://another?endpoint=${s3.endpoint}`;
    await expect(openBucket(url)).rejects.toThrow(/does not exist.*create=true/);
    await openBucket(`${url}&create=true`);
    expect(await (await openBucket(url)).readEntry('none')).toBeUndefined();
  });

  test('keeps prefixes apart', async () => {
    const [one, other] = [await openBucket(s3.newStore()), await openBucket(s3.newStore())];
    expect(await other.has(await one.put('mine'))).toBe(false);
  });

  test('names a wrong key, a missing key and a misspelt address at once', async () => {
    const url = s3.newStore();
    const withSecret = (secret: string) => openBucket(url, undefined, { ...s3.env, AWS_SECRET_ACCESS_KEY: secret });
    await expect(withSecret('mistaken')).rejects.toThrow(/refused a request \(HTTP 403/);
    await expect(withSecret('')).rejects.toThrow('Set AWS_ACCESS_KEY_ID');
    await expect(openBucket(`${url}&regoin=north`)).rejects.toThrow('must look like s3://');
  });

  test('does not pass off a damaged file', async () => {
    const store = await openBucket(s3.newStore());
    const ref = await store.put('sound');
    await store.putEntry(`files/${ref.slice(0, 2)}/${ref}`, Buffer.from('rotten'));
    await expect(store.read(ref)).rejects.toThrow('does not match its checksum');
  });

  test('is waited for through a crash, even in the middle of a large file, unless the process is stopping', async () => {
    const [url, stopping] = [s3.newStore(), new AbortController()];
    const [store, stopped] = [await openBucket(url), await openBucket(url, stopping.signal)];
    const [path, content] = [join(temporaryFolder(defer), 'large'), randomBytes(40e6)];
    writeFileSync(path, content);
    const ref = await store.putFile(path);
    await store.putEntry('results/ab/key', Buffer.from('done'));
    const download = store.stream(ref);
    await once(download, 'readable');

    await s3.stop();
    const waiting = Promise.all([
      buffer(download),
      store.readEntry('results/ab/key'),
      store.has(ref),
      store.put('new'),
    ]);
    await until('the outage to be noticed', () => currentOutages().length > 0);
    stopping.abort();
    const refusals = await Promise.allSettled([stopped.has(ref), openBucket(url)]);
    await s3.start();

    const [downloaded, entry, isThere, added] = await waiting;
    expect([content.equals(downloaded), String(entry), isThere]).toEqual([true, 'done', true]);
    expect(String(await store.read(added))).toBe('new');
    expect(refusals.map(({ reason }) => reason instanceof Outage)).toEqual([true, true]);
    expect(currentOutages()).toEqual([]);
  });
});
