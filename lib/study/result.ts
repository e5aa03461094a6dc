import { z } from 'zod';
import { QUANTITIES, type Quantity } from './quantities.ts';

export const Answer = z.object({
  material: z.string(),
  step: z.string(),
  quantity: z.enum(Object.keys(QUANTITIES) as Quantity[]),
  value: z.union([z.number(), z.string()]),
  unit: z.string(),
  uncertainty: z.number().optional(),
  /** The one cell, pressure or measure of error that the value holds for. */
  at: z.record(z.string(), z.union([z.string(), z.number(), z.array(z.number())])).optional(),
  method: z.string(),
  /** Paths in the study folder. */
  evidence: z.array(z.string()),
});
export type Answer = z.infer<typeof Answer>;

export const Check = z.object({ name: z.string(), passed: z.boolean(), detail: z.string() });
export type Check = z.infer<typeof Check>;

/** What the study itself paid for. A calculation that an earlier study had done counts only as a cache hit. */
export const Cost = z.object({
  wallSeconds: z.number(),
  cpuSeconds: z.number(),
  pwRuns: z.int(),
  scfIterations: z.int(),
  cacheHits: z.int(),
});
export type Cost = z.infer<typeof Cost>;

/** The study folder's result.json. */
export const Result = z.object({
  version: z.literal(1),
  id: z.string(),
  status: z.enum(['verified', 'unverified', 'failed']),
  /** Why the study is not verified. */
  reason: z.string().optional(),
  answers: z.array(Answer),
  checks: z.array(Check.extend({ material: z.string(), step: z.string() })),
  cost: Cost,
});
export type Result = z.infer<typeof Result>;
