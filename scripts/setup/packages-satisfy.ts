// Exits with 0 when node_modules has what package-lock.json asks for "production" or for "development".
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

type Packages = Record<string, { version: string; dev?: boolean; optional?: boolean; devOptional?: boolean }>;

const root = join(import.meta.dirname, '../..');

function packagesIn(lockFile: string): Packages {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

// npm writes this record last, so an interrupted install has none.
const present = packagesIn('node_modules/.package-lock.json');

const satisfied = Object.entries(packagesIn('package-lock.json')).every(([folder, wanted]) => {
  if (folder === '' || ((wanted.dev || wanted.devOptional) && process.argv[2] === 'production')) return true;
  if (!present[folder]) return wanted.optional || wanted.devOptional;
  return present[folder].version === wanted.version && existsSync(join(root, folder, 'package.json'));
});
process.exit(satisfied ? 0 : 1);
