import { glob, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileRef, FileStore } from '../store/file-store.ts';
import type { BatchJob } from './executor.ts';

export async function stageIn(inputs: BatchJob['inputs'], folder: string, files: FileStore): Promise<void> {
  // Every copy ends before a failure is reported, since the folder is deleted next.
  const copies = Object.entries(inputs).map(([path, ref]) => files.copyTo(ref, join(folder, path)));
  await Promise.allSettled(copies);
  await Promise.all(copies);
}

export async function stageOut(patterns: string[], folder: string, files: FileStore): Promise<Record<string, FileRef>> {
  const paths = (await Array.fromAsync(glob(patterns, { cwd: folder }))).sort();
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await files.putFile(join(folder, path))])),
  );
}

export const isDiskFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');

/**
 * Throws what `isDiskFull` knows when the folder takes no more. Fortran programs can overlook a failed write and
 * still exit with 0, so nothing that was written to a full disk is believed.
 */
export async function requireRoom(folder: string): Promise<void> {
  const path = join(folder, '.room');
  const file = await open(path, 'w');
  await file.writeFile(Buffer.alloc(64 * 1024)).finally(() => file.close());
  await rm(path);
}
