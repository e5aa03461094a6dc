import { z } from 'zod';

/** Runs of pw.x, or of a machine-learned potential. */
export const Work = z.enum(['pw', 'mlip']);
export type Work = z.infer<typeof Work>;

/** What every resource class says, whatever its executor. */
export const classBasics = {
  takes: z.preprocess((work) => (typeof work === 'string' ? [work] : work), z.array(Work).min(1)).default(['pw']),
  /** The largest estimate that it takes. Without one, it takes what is too large for the others. */
  upToCoreSeconds: z.number().positive().optional(),
};

/** The most that one batch job of a class may ask for. A calculation asks for what it needs, up to these. */
export const batchBasics = {
  ...classBasics,
  cores: z.int().min(1),
  memoryGiB: z.number().positive(),
  gpus: z.int().min(0).default(0),
  timeLimitMinutes: z
    .number()
    .positive()
    .default(24 * 60),
  /** How many jobs one process keeps submitted at a time. */
  concurrency: z.int().min(1).default(50),
};

/** The words before an MPI program, in which `{ranks}` stands for their number. */
export const Launcher = z.array(z.string().min(1));
