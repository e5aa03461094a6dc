import { hash } from 'node:crypto';
import { existsSync, globSync } from 'node:fs';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Config } from '#lib/config.ts';
import { ensureEngine, type PythonEnvironment } from '#lib/engines/install.ts';
import { defined, Failure, Rejection } from '#lib/errors.ts';
import { refOfFile } from '#lib/store/ref-of-file.ts';
import { downloadWeights } from './download.ts';
import type { PotentialEntry } from './entry.ts';
import type { Settings } from './settings.ts';

export const isAtHand = ({ weights }: PotentialEntry): boolean =>
  weights.kind !== 'published' || weights.places().some(existsSync);

/** The path of the weights, which are downloaded, or installed with `environment`, if need be. */
export async function findWeights(
  entry: PotentialEntry,
  environment: PythonEnvironment,
  config: Config,
  signal?: AbortSignal,
) {
  const { title, weights } = entry;
  if (weights.kind === 'local') {
    if ((await stat(weights.path).catch(() => undefined))?.isFile()) return weights.path;
    throw new Rejection(`The checkpoint of ${title}, ${weights.path}, is not there. Correct the list of potentials.`);
  }
  if (weights.kind === 'packaged') {
    const prefix = await ensureEngine(environment, config);
    const [path] = globSync(`lib/python3*/site-packages/${weights.file}`, { cwd: prefix });
    if (path) return join(prefix, path);
    throw new Failure(`The weights of ${title} are missing from ${prefix}. "solido doctor" checks the engines.`);
  }
  const places = weights.places();
  const present = places.find(existsSync);
  if (present) return present;
  await downloadWeights(title, weights.download, defined(places[0]), config.offline, signal);
  return defined(places[0]);
}

const checksums = new Map<string, Promise<string>>();

/** Reading a gigabyte takes seconds, so the SHA-256 is remembered, on disk too, for as long as the file is untouched. */
export async function checksumOf(path: string, { folder }: Settings): Promise<string> {
  const { size, mtimeMs, ctimeMs } = await stat(path);
  const note = join(folder, 'checksums', hash('sha256', JSON.stringify([path, size, mtimeMs, ctimeMs])));
  const checksum = checksums.get(note) ?? recallOrCompute(path, note);
  checksums.set(note, checksum);
  checksum.catch(() => checksums.delete(note));
  return checksum;
}

async function recallOrCompute(path: string, note: string): Promise<string> {
  const noted = await readFile(note, 'utf8').catch(() => '');
  if (noted.length === 64) return noted;
  const checksum = await refOfFile(path);
  // A home that is read-only only makes each start slower.
  await mkdir(dirname(note), { recursive: true })
    .then(() => writeFile(note, checksum))
    .catch(() => {});
  return checksum;
}
