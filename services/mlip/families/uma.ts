import { globSync } from 'node:fs';
import { join } from 'node:path';
import { CRYSTAL_ELEMENTS, type Family, type PotentialEntry } from '../entry.ts';
import type { Settings } from '../settings.ts';

export const UMA: Family = { name: 'uma', citation: 'uma', environment: 'uma', adapter: 'uma_adapter' };

const MODELS = [
  ['uma-s-1p2p1', 'UMA-S-1.2.1'],
  ['uma-s-1p2', 'UMA-S-1.2'],
  ['uma-s-1p1', 'UMA-S-1.1'],
  ['uma-m-1p1', 'UMA-M-1.1'],
] as const;

const ACCESS =
  'They are gated: ask for access at https://huggingface.co/facebook/UMA, then set HF_TOKEN to a token of that account.';

/** Where fairchem's own downloads are. */
const cached = (file: string, cache: string): string[] =>
  globSync(`models--facebook--UMA/snapshots/*/checkpoints/${file}`, { cwd: cache })
    .sort()
    .map((path) => join(cache, path));

export const umaPotentials = ({ folder, hub }: Settings): PotentialEntry[] =>
  MODELS.map(([name, title]) => ({
    name,
    title,
    family: UMA,
    elements: CRYSTAL_ELEMENTS,
    weights: {
      kind: 'published',
      places: () => [join(folder, `${name}.pt`), ...cached(`${name}.pt`, hub.cache)],
      download: {
        url: `${hub.url}/facebook/UMA/resolve/main/checkpoints/${name}.pt`,
        token: hub.token,
        access: ACCESS,
      },
    },
  }));
