import { z } from 'zod';
import { classBasics } from '../class-basics.ts';

/** Child processes of the long-lived worker, which share the worker's cores. */
export const LocalClass = z.strictObject({
  executor: z.literal('local'),
  ...classBasics,
  /** The most that one calculation gets. */
  cores: z.int().min(1).optional(),
  /** A run stops cleanly before this, and goes on after those that wait for its cores. */
  timeLimitMinutes: z.number().positive().optional(),
});
export type LocalClass = z.infer<typeof LocalClass>;
