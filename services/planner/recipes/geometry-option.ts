import { z } from 'zod';

export const geometryOption = z
  .enum(['relaxed', 'as-given'])
  .optional()
  .describe('whether the cell and positions are relaxed first; a step with `from` takes its structure as given');
