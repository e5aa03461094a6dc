import { z } from 'zod';

export const options = z
  .strictObject({
    cell: z
      .boolean()
      .optional()
      .describe('whether the cell relaxes too; by default it does, unless it holds vacuum or was strained'),
    pressure: z.number().min(-20).max(1000).optional().describe('GPa'),
    forceThreshold: z.number().min(1e-5).max(0.5).optional().describe('largest force component left, eV/Å'),
  })
  .refine(({ cell, pressure }) => cell !== false || pressure === undefined, 'a pressure needs the cell to relax');
