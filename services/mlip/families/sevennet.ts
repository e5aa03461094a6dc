import { CRYSTAL_ELEMENTS, type Family, type PotentialEntry } from '../entry.ts';

export const SEVENNET: Family = {
  name: 'sevennet',
  citation: 'sevennet',
  environment: 'python',
  adapter: 'sevennet_adapter',
};

/** The weights ship in the pinned sevenn package, so a study can pin their checksums before that is installed. */
const MODELS = [
  [
    'SevenNet-0',
    'SevenNet_0__11Jul2024/checkpoint_sevennet_0.pth',
    '7052cb42b7b3be42b40b97fa0d21077a48c54b5548948fc4dcf346629f813c36',
  ],
  [
    'SevenNet-l3i5',
    'SevenNet_l3i5/checkpoint_l3i5.pth',
    'a7ff190d41efe5b8317a03d20a468e4036a1a3e64e0b14fdbab64ac3f4bfc09d',
  ],
] as const;

export const sevennetPotentials = (): PotentialEntry[] =>
  MODELS.map(([title, file, checksum]) => ({
    name: title.toLowerCase(),
    title,
    family: SEVENNET,
    elements: CRYSTAL_ELEMENTS,
    trainedOn: 'PBE',
    weights: { kind: 'packaged', file: `sevenn/pretrained_potentials/${file}`, checksum },
  }));
