import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, constants, mkdir, readFile, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { Rejection } from '#lib/errors.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import type { Folder } from '#lib/tasks/report.ts';
import { say } from './terminal.ts';

export async function makeWritable(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new Rejection(
      `${folder} is not a folder that can be written to (${(error as NodeJS.ErrnoException).code}). Choose another.`,
    );
  }
}

/**
 * Writes stored files in place of `earlier`, what Solido wrote there before.
 * Whatever else is in the way is the user's, and is moved aside rather than lost.
 */
export async function writeFiles(
  destination: string,
  folder: Folder,
  files: FileStore,
  earlier: Folder = {},
): Promise<void> {
  await makeWritable(destination);
  let aside = join(destination, 'replaced');
  for (let count = 2; existsSync(aside); count++) aside = join(destination, `replaced-${count}`);

  await pLimit(16).map(Object.keys({ ...earlier, ...folder }), async (name) => {
    const [path, ref] = [join(destination, name), folder[name]];
    const present = existsSync(path) ? hash('sha256', await readFile(path)) : undefined;
    if (present === ref) return;
    if (present && present === earlier[name]) await rm(path);
    else if (present && ref) {
      await mkdir(dirname(join(aside, name)), { recursive: true });
      await rename(path, join(aside, name));
    }
    if (ref) await files.copyTo(ref, path);
  });
  for (const name of Object.keys(earlier).filter((name) => !(name in folder))) {
    // Removing a folder that still has files fails, as it should.
    for (let parent = dirname(name); parent !== '.'; parent = dirname(parent))
      await rmdir(join(destination, parent)).catch(() => {});
  }
  if (existsSync(aside)) say(`Files that were in the way have been moved to ${aside}.`);
}
