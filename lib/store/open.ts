import type { Config } from '../config.ts';
import type { FileStore } from './file-store.ts';
import { folderStore } from './folder-store.ts';

/**
 * The store that the configuration names. A bucket has to answer now, or this ends in an `Outage`.
 * Later outages are waited out, until the signal aborts.
 */
export async function openFileStore(
  { data, filesUrl }: Pick<Config, 'data' | 'filesUrl'>,
  signal?: AbortSignal,
  env = process.env,
): Promise<FileStore> {
  if (!filesUrl) return folderStore(data);
  const [{ openBucket }, { bucketStore }] = await Promise.all([import('./bucket.ts'), import('./bucket-store.ts')]);
  return bucketStore(await openBucket(filesUrl, env), signal);
}
