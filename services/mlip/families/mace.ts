import { basename, join } from 'node:path';
import { CRYSTAL_ELEMENTS, type Family, type PotentialEntry } from '../entry.ts';
import type { Settings } from '../settings.ts';

export const MACE: Family = { name: 'mace', citation: 'mace', environment: 'mace', adapter: 'mace_adapter' };

/** The medium size of each, with its release and file. */
const MODELS = [
  ['MACE-MPA-0', 'mace_mpa_0/mace-mpa-0-medium.model'],
  ['MACE-MP-0b3', 'mace_mp_0b3/mace-mp-0b3-medium.model'],
  ['MACE-MP-0', 'mace_mp_0/2023-12-03-mace-128-L1_epoch-199.model'],
  ['MACE-OMAT-0', 'mace_omat_0/mace-omat-0-medium.model'],
] as const;

export const macePotentials = ({ folder, mace }: Settings): PotentialEntry[] =>
  MODELS.map(([title, asset]) => ({
    name: title.toLowerCase(),
    title,
    family: MACE,
    elements: CRYSTAL_ELEMENTS,
    trainedOn: 'PBE',
    weights: {
      kind: 'published',
      // mace-torch keeps its own downloads under their names without punctuation.
      places: () => [join(folder, basename(asset)), join(mace.cache, basename(asset).replace(/\W/g, ''))],
      download: { url: `${mace.url}/mace-mp/releases/download/${asset}` },
    },
  }));
