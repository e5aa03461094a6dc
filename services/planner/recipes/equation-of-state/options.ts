import { z } from 'zod';

const percent = z.number().min(-40).max(40);

export const options = z
  .strictObject({
    range: z.tuple([percent, percent]).optional().describe('smallest and largest change of volume, %'),
    step: z.number().min(0.1).max(20).optional().describe('between volumes, %'),
    points: z.int().min(3).max(101).optional().describe('how many volumes'),
    relax: z
      .enum(['shape', 'positions', 'nothing'])
      .optional()
      .describe('what relaxes at each volume; by default all that the symmetry leaves free'),
  })
  .refine(({ range }) => !range || range[0] < range[1], 'the range must run from the smaller volume to the larger')
  .refine(
    ({ range, step, points }) =>
      !(range && step && points) || Math.abs(range[0] + step * (points - 1) - range[1]) < 1e-6,
    'the range, the step and the number of points do not fit together',
  )
  .refine(({ step = 0, points = 1 }) => step * (points - 1) <= 80, 'the volumes would reach beyond ±40%');
