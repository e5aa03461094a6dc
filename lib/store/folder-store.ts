import { createHash, hash, randomUUID } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FileRef, FileStore } from './file-store.ts';

export function folderStore(root: string): FileStore {
  const pathOf = (ref: FileRef) => join(root, 'files', ref.slice(0, 2), ref);

  async function writeAtomically(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const temporary = `${path}.${randomUUID()}.partial`;
    try {
      await write(temporary);
      await rename(temporary, path);
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
  }

  async function putOnce(ref: FileRef, write: (temporary: string) => Promise<void>): Promise<FileRef> {
    if (!existsSync(pathOf(ref))) await writeAtomically(pathOf(ref), write);
    return ref;
  }

  return {
    put: (content) => putOnce(hash('sha256', content), (path) => writeFile(path, content, { flush: true })),
    async putFile(source) {
      const digest = createHash('sha256');
      await pipeline(createReadStream(source), digest);
      return putOnce(digest.digest('hex'), (path) => copyFile(source, path, constants.COPYFILE_FICLONE));
    },
    has: async (ref) => existsSync(pathOf(ref)),
    read: (ref) => readFile(pathOf(ref)),
    stream: (ref) => createReadStream(pathOf(ref)),
    async copyTo(ref, path) {
      await mkdir(dirname(path), { recursive: true });
      await copyFile(pathOf(ref), path, constants.COPYFILE_FICLONE);
    },
    putEntry: (name, content) => writeAtomically(join(root, name), (path) => writeFile(path, content, { flush: true })),
    readEntry: async (name) => (existsSync(join(root, name)) ? readFile(join(root, name)) : undefined),
  };
}
