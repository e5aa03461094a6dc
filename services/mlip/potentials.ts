import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Config } from '#lib/config.ts';
import { Rejection } from '#lib/errors.ts';
import type { Potential } from '#lib/tasks/mlip.ts';
import { SEVENNET_POTENTIALS } from './sevennet.ts';

export interface PotentialEntry extends Omit<Potential, 'checksum'> {
  /** Other names for it, in lower case. */
  aliases: string[];
  /** The Python module in engine/ whose `load` turns the weights into an ASE calculator. */
  adapter: string;
  /** The path of its weights, which are installed first if need be. */
  findWeights(config: Config): Promise<string>;
}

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
