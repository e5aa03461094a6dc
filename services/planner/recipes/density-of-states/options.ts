import { z } from 'zod';
import { geometryOption } from '../geometry-option.ts';

export const options = z.strictObject({
  geometry: geometryOption,
  window: z
    .tuple([z.number().min(-200), z.number().max(30)])
    .refine(([low, high]) => low < high, 'the window must run from the lower energy to the higher')
    .optional()
    .describe('energies to plot, eV from the Fermi level or the top of the valence band'),
});
