import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { ELEMENTS } from '#lib/crystal/elements.ts';
import { messageOf, Rejection } from '#lib/errors.ts';
import { validate } from '#lib/study/validate.ts';
import { CRYSTAL_ELEMENTS, type PotentialEntry } from './entry.ts';
import { MACE } from './families/mace.ts';
import { SEVENNET } from './families/sevennet.ts';
import { UMA } from './families/uma.ts';

const FAMILIES = { uma: UMA, mace: MACE, sevennet: SEVENNET };

const Checkpoint = z
  .strictObject({
    family: z.enum(['uma', 'mace', 'sevennet']),
    file: z.string().min(1),
    trainedOn: z.string().trim().min(1).optional(),
    elements: z.array(z.string().refine((symbol) => ELEMENTS.has(symbol), 'it is not an element')).optional(),
  })
  .refine(
    ({ family, trainedOn }) => family === 'uma' || trainedOn,
    'trainedOn is missing. Give the level of theory of its training data, such as PBE or PBE-D3(BJ)',
  );

/**
 * The checkpoints that whoever runs Solido has listed. A study can name them but cannot give a path, because loading a
 * checkpoint runs the code in it.
 */
export async function readCheckpoints(path: string | undefined, taken: string[]): Promise<PotentialEntry[]> {
  if (!path) return [];
  const { parse } = await import('yaml');
  const document = await readFile(path, 'utf8')
    .then((text) => parse(text, { logLevel: 'error' }))
    .catch((error) => {
      throw new Rejection(`The list of potentials ${path} cannot be read as YAML: ${messageOf(error).split('\n')[0]}`);
    });
  const names = new Set(taken);
  return Object.entries(validate(z.record(z.string(), Checkpoint), document ?? {}, path)).map(([title, listed]) => {
    const name = title.toLowerCase();
    if (names.has(name) || !/^[a-z0-9][\w.-]*$/.test(name)) {
      throw new Rejection(
        `In ${path}: "${title}" cannot name a potential. Use letters, digits, dots and hyphens, and a name that no other has.`,
      );
    }
    names.add(name);
    const { family, file, trainedOn, elements = CRYSTAL_ELEMENTS } = listed;
    const weights = { kind: 'local', path: resolve(dirname(path), file) } as const;
    return { name, title, family: FAMILIES[family], trainedOn, elements, weights };
  });
}
