import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { Failure } from '#lib/errors.ts';
import type { PotentialEntry } from './entry.ts';

/** The 89 elements of the Materials Project trajectories, on which both models were trained. */
const ELEMENTS = `H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
  Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu
  Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Ac Th Pa U Np Pu`.split(/\s+/);

/** The weights ship in the sevenn package, so they can be found without starting Python. */
async function packagedWeights(file: string, config: Config): Promise<string> {
  const lib = join(await ensureEngine('python', config), 'lib');
  const path = (await readdir(lib))
    .filter((folder) => folder.startsWith('python3'))
    .map((folder) => join(lib, folder, 'site-packages/sevenn/pretrained_potentials', file))
    .find(existsSync);
  if (path) return path;
  throw new Failure(`SevenNet's weights (${file}) are missing from ${lib}. "solido doctor" checks the engines.`);
}

const family = { citation: 'sevennet', elements: ELEMENTS, adapter: 'sevennet_adapter' };

export const SEVENNET_POTENTIALS: PotentialEntry[] = [
  {
    ...family,
    name: 'sevennet-0',
    title: 'SevenNet-0',
    aliases: ['sevennet'],
    findWeights: (config) => packagedWeights('SevenNet_0__11Jul2024/checkpoint_sevennet_0.pth', config),
  },
  {
    ...family,
    name: 'sevennet-l3i5',
    title: 'SevenNet-l3i5',
    aliases: [],
    findWeights: (config) => packagedWeights('SevenNet_l3i5/checkpoint_l3i5.pth', config),
  },
];
