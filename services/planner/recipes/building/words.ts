import type { OperationName } from '#lib/study/operations.ts';
import type { RecipeWords } from '../../reader/vocabulary.ts';

const inStudyFiles = (offers: string): RecipeWords => ({
  offers: `${offers} (in a study file)`,
  properties: [],
  reportsIn: [],
});

export const words: Record<OperationName | 'structure', RecipeWords> = {
  structure: inStudyFiles('structures'),
  supercell: inStudyFiles('supercells'),
  strain: inStudyFiles('strained cells'),
  vacancy: inStudyFiles('vacancies'),
  substitution: inStudyFiles('substitutions'),
  slab: inStudyFiles('slabs'),
  adsorbate: inStudyFiles('adsorbates'),
  sqs: inStudyFiles('quasirandom alloys'),
};
