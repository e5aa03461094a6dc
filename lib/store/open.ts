import type { Config } from '../config.ts';
import type { FileStore } from './file-store.ts';
import { folderStore } from './folder-store.ts';

/** The store that the configuration names. */
export async function openFileStore({ data }: Pick<Config, 'data' | 'filesUrl'>): Promise<FileStore> {
  return folderStore(data);
}
