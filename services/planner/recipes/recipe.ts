import type { z } from 'zod';
import type { Lab } from '../lab/lab.ts';
import type { Conclusion } from '../lab/notebook.ts';
import type { RecipeWords } from '../reader/vocabulary.ts';

export interface Recipe<Options = unknown> {
  name: string;
  title: string;
  options: z.ZodType<Options>;
  /** What it adds to the built-in reader's vocabulary. */
  words: RecipeWords;
  /** About how many SCF calculations' worth of work it is. */
  effort(lab: Pick<Lab, 'material' | 'followsStep'>, options: Options): number;
  /**
   * After a crash this runs again from the top, so it never branches on the clock, on unseeded randomness or on the
   * order in which calculations finish. What it cannot do, it rejects before its first calculation.
   */
  run(lab: Lab, options: Options): Promise<Conclusion>;
}

export const defineRecipe = <Options>(recipe: Recipe<Options>): Recipe<Options> => recipe;
