import { hash, randomUUID } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../errors.ts';
import type { FileRef, FileStore } from './file-store.ts';
import { refOfFile } from './ref-of-file.ts';

export function folderStore(root: string): FileStore {
  const pathOf = (ref: FileRef) => join(root, 'files', ref.slice(0, 2), ref);

  function existingPathOf(ref: FileRef): string {
    if (existsSync(pathOf(ref))) return pathOf(ref);
    throw new Failure(
      `The stored file ${pathOf(ref)} is missing. Check that commands and services have the same SOLIDO_DATA, and that nothing there was deleted.`,
    );
  }

  async function writeAtomically(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const temporary = `${path}.${randomUUID()}.partial`;
    try {
      await write(temporary);
      // Otherwise a power cut can leave an empty file under a name that vouches for its content.
      const file = await open(temporary);
      await file.sync().finally(() => file.close());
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
    put: (content) => putOnce(hash('sha256', content), (path) => writeFile(path, content)),
    async putFile(source) {
      return putOnce(await refOfFile(source), (path) => copyFile(source, path, constants.COPYFILE_FICLONE));
    },
    has: async (ref) => existsSync(pathOf(ref)),
    read: async (ref) => readFile(existingPathOf(ref)),
    stream: (ref) => createReadStream(pathOf(ref)),
    async copyTo(ref, path) {
      await mkdir(dirname(path), { recursive: true });
      await copyFile(existingPathOf(ref), path, constants.COPYFILE_FICLONE);
    },
    putEntry: (name, content) => writeAtomically(join(root, name), (path) => writeFile(path, content)),
    readEntry: async (name) => (existsSync(join(root, name)) ? readFile(join(root, name)) : undefined),
  };
}
