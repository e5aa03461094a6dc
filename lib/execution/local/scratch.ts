import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../../config.ts';
import { isGone, thisProcess } from '../../process-identity.ts';

const rootOf = (config: Config) => join(config.data, 'scratch');
const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** Lends a new folder, and deletes it, wavefunctions and all, when the work ends. */
export async function inScratch<T>(config: Config, work: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(rootOf(config), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(rootOf(config), `${thisProcess}+`));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

/** Deletes what killed processes left behind. */
export async function sweepScratch(config: Config): Promise<void> {
  await mkdir(rootOf(config), { recursive: true, mode: 0o700 });
  const abandoned = (await readdir(rootOf(config))).filter((name) => isGone(name.slice(0, name.lastIndexOf('+'))));
  await Promise.all(abandoned.map((name) => remove(join(rootOf(config), name))));
}
