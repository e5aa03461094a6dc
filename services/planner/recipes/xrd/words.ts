import type { RecipeWords } from '../../reader/vocabulary.ts';

export const words: RecipeWords = { offers: 'powder XRD patterns (in a study file)', properties: [], reportsIn: [] };
