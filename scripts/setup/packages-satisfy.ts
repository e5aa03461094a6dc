// Exits with 0 when node_modules has what package-lock.json asks for "production" or for "development".
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Locked {
  version: string;
  dev?: boolean;
  optional?: boolean;
  devOptional?: boolean;
}

const root = join(import.meta.dirname, '../..');
const read = (path: string) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const has = (path: string) => existsSync(join(root, path));

function isSatisfied([folder, locked]: [string, Locked]): boolean {
  if (folder === '' || ((locked.dev || locked.devOptional) && process.argv[2] === 'production')) return true;
  const manifest = join(folder, 'package.json');
  return has(manifest) ? read(manifest).version === locked.version : Boolean(locked.optional || locked.devOptional);
}

// npm writes this record last, so an interrupted install has none.
const finished = has('node_modules/.package-lock.json');
process.exit(finished && Object.entries<Locked>(read('package-lock.json').packages).every(isSatisfied) ? 0 : 1);
