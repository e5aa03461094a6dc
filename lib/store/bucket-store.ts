import { createHash, hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { GetObjectCommand, HeadObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { Failure } from '../errors.ts';
import { Outage, patiently } from '../outage.ts';
import { type Bucket, isAbsent } from './bucket.ts';
import type { FileRef, FileStore } from './file-store.ts';
import { refOfFile } from './ref-of-file.ts';

/** S3 allows 10,000 parts, so this bounds a file at 160 GiB. */
const PART_BYTES = 16 * 2 ** 20;

/** The same layout as the folder store's, so that either can be copied into the other. */
export function bucketStore({ client, name, prefix, explain }: Bucket, signal?: AbortSignal): FileStore {
  const entryAt = (entry: string) => ({ Bucket: name, Key: prefix + entry });
  const fileAt = (ref: FileRef) => entryAt(`files/${ref.slice(0, 2)}/${ref}`);
  const ask = <T>(request: () => Promise<T>) =>
    patiently(() => request().catch((error) => Promise.reject(explain(error))), signal);
  const find = <T>(request: () => Promise<T>) =>
    ask(() => request().catch((error) => (isAbsent(error) ? undefined : Promise.reject(error))));
  const bodyOf = async (input: GetObjectCommand['input']) =>
    (await client.send(new GetObjectCommand(input))).Body as Readable;
  const has = async (ref: FileRef) => Boolean(await find(() => client.send(new HeadObjectCommand(fileAt(ref)))));

  async function putOnce(ref: FileRef, upload: () => Promise<unknown>): Promise<FileRef> {
    if (!(await has(ref))) await ask(upload);
    return ref;
  }

  /** A download that breaks off goes on from the byte that it had reached. */
  async function* download(ref: FileRef): AsyncGenerator<Buffer> {
    const title = `The stored file s3://${name}/${fileAt(ref).Key}`;
    const digest = createHash('sha256');
    for (let offset = 0; digest.copy().digest('hex') !== ref; ) {
      const body = await find(() => bodyOf({ ...fileAt(ref), Range: offset > 0 ? `bytes=${offset}-` : undefined }));
      if (!body)
        throw new Failure(
          `${title} is missing. Check that commands and services have the same SOLIDO_FILES_URL, and that nothing there was deleted.`,
        );
      try {
        for await (const chunk of body) {
          offset += chunk.length;
          digest.update(chunk);
          yield chunk;
        }
      } catch (error) {
        if (explain(error) instanceof Outage) continue;
        throw error;
      }
      if (digest.copy().digest('hex') !== ref)
        throw new Failure(`${title} does not match its checksum. Restore it from a backup.`);
    }
  }

  return {
    put(content) {
      const ref = hash('sha256', content);
      return putOnce(ref, () => client.send(new PutObjectCommand({ ...fileAt(ref), Body: content })));
    },
    async putFile(path) {
      const ref = await refOfFile(path);
      return putOnce(ref, () => {
        const Body = createReadStream(path);
        const upload = new Upload({ client, params: { ...fileAt(ref), Body }, partSize: PART_BYTES, queueSize: 2 });
        return upload.done().finally(() => Body.destroy());
      });
    },
    has,
    read: (ref) => buffer(download(ref)),
    stream: (ref) => Readable.from(download(ref), { objectMode: false }),
    async copyTo(ref, path) {
      await mkdir(dirname(path), { recursive: true });
      await pipeline(download(ref), createWriteStream(path));
    },
    async putEntry(entry, content) {
      await ask(() => client.send(new PutObjectCommand({ ...entryAt(entry), Body: content })));
    },
    readEntry: (entry) => find(async () => buffer(await bodyOf(entryAt(entry)))),
  };
}
