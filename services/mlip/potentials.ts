import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Config } from '#lib/config.ts';
import { Rejection } from '#lib/errors.ts';
import type { Potential } from '#lib/tasks/mlip.ts';
import type { PotentialEntry } from './entry.ts';
import { SEVENNET_POTENTIALS } from './sevennet.ts';

export interface InstalledPotential {
  potential: Potential;
  adapter: string;
  weights: string;
}

/** In order of preference: `auto` is the first. */
const POTENTIALS: PotentialEntry[] = [...SEVENNET_POTENTIALS];

export function potentialNamed(name: string): PotentialEntry {
  const wanted = name.trim().toLowerCase();
  const entry = POTENTIALS.find((each) => wanted === 'auto' || [each.name, ...each.aliases].includes(wanted));
  if (entry) return entry;
  const names = POTENTIALS.map((each) => each.name).join(', ');
  throw new Rejection(`The potential "${name}" is not available. Choose one of: auto, ${names}.`);
}

export async function install(entry: PotentialEntry, config: Config): Promise<InstalledPotential> {
  const { name, title, citation, elements, adapter } = entry;
  const weights = await entry.findWeights(config);
  const checksum = hash('sha256', await readFile(weights));
  return { potential: { name, title, citation, checksum, elements }, adapter, weights };
}
