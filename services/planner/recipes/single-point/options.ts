import { z } from 'zod';
import { geometryOption } from '../geometry-option.ts';

export const options = z.strictObject({
  geometry: geometryOption,
  magnetization: z.boolean().default(false).describe('look for a magnetic moment, even where none is expected'),
});
