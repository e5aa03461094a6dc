import { join } from 'node:path';
import { ask, type Case, rounded } from './harness.ts';

/** All-electron PBE, from WIEN2k, in Å³/atom and GPa: Lejaeghere et al., Science 351, aad3000 (2016). */
const ALL_ELECTRON = {
  Si: [20.453, 88.545],
  Al: [16.4796, 78.077],
  Cu: [11.9511, 141.335],
} as const;

const percentOff = (value: number | string, reference: number) => rounded(100 * (Number(value) / reference - 1), 2);

/** How far each protocol lands from the all-electron answer, by an equation of state and by a relaxation. */
export const protocols: Case[] = ['fast', 'balanced', 'precise'].flatMap((protocol) =>
  Object.entries(ALL_ELECTRON).map(([element, [volume, modulus]]) => ({
    name: `${protocol}-${element}`,
    async run(folder) {
      const { find, status, seconds } = await ask(
        [`Bulk modulus and lattice constant of ${element} with PBE`, '--protocol', protocol],
        join(folder, 'data'),
      );
      const volumeFrom = (recipe: string) => find('volume_per_atom', ({ step }) => step === recipe);
      return [
        {
          protocol,
          element,
          'volume by fit, %': percentOff(volumeFrom('equation-of-state'), volume),
          'volume by relaxation, %': percentOff(volumeFrom('relax'), volume),
          'bulk modulus, %': percentOff(find('bulk_modulus'), modulus),
          seconds: rounded(seconds, 0),
          status,
        },
      ];
    },
  })),
);
