import type { OperationName } from '#lib/study/operations.ts';
import { STRUCTURE } from '../../reader/english.ts';
import type { RecipeWords } from '../../reader/vocabulary.ts';
import { strain, supercell } from './cell-words.ts';
import { sqs, substitution, vacancy } from './site-words.ts';
import { adsorbate, slab } from './surface-words.ts';

const structure: RecipeWords = {
  offers: 'the structure of a crystal or molecule',
  properties: [
    {
      name: 'the structure, not relaxed',
      phrases: `build | construct | create | generate | make | prepare | fetch | retrieve | download
        | (get|give [me]|show [me]|export|write|look up) ${STRUCTURE} | (cif|poscar) [file] (of|for)`,
      isFallback: true,
    },
  ],
  filler: 'as (cif|poscar) [file]',
  takesNoMethod: true,
  reportsIn: [],
};

export const words: Record<OperationName | 'structure', RecipeWords> = {
  structure,
  supercell,
  strain,
  vacancy,
  substitution,
  slab,
  adsorbate,
  sqs,
};
