import { z } from 'zod';
import { batchBasics } from '../class-basics.ts';

export const SlurmClass = z.strictObject({
  executor: z.literal('slurm'),
  ...batchBasics,
});
export type SlurmClass = z.infer<typeof SlurmClass>;
