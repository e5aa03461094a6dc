import { z } from 'zod';
import { Namelist, PwInput } from '../qe/pw-input.ts';
import { FileRef } from '../store/file-store.ts';
import { defineTask } from './task.ts';

const service = 'qe-runner';

const Files = z.record(z.string().regex(/^\w[\w.#()+-]*$/), FileRef);

export const probeEngine = defineTask({
  service,
  verb: 'probe',
  input: z.object({}),
  output: z.object({ version: z.string() }),
});

export const PwJob = z.object({
  /** From `probeEngine`. */
  engineVersion: z.string(),
  input: PwInput,
  /** Runs projwfc.x on the result, while the wavefunctions are still at hand. */
  projections: Namelist.optional(),
  /** The run whose density this one starts from. The start can select the magnetic state, so its key counts. */
  parent: z.object({ key: z.string(), restart: Files, input: PwInput }).optional(),
  /** A lower bound, which limits the pools. */
  irreducibleKPoints: z.int(),
  /** A rough guess, which chooses the resource class and sizes the job. */
  coreSeconds: z.number().default(0),
});
export type PwJob = z.infer<typeof PwJob>;

export const PwRun = z.object({
  exitCode: z.int(),
  /** Inputs and outputs worth keeping: pw.in, pw.out, and pw.xml if it was written. */
  files: Files,
  /** What another run needs to start from this one's density. */
  restart: Files,
  cpuSeconds: z.number(),
  scfIterations: z.int(),
});
export type PwRun = z.infer<typeof PwRun>;

export const runPw = defineTask({
  service,
  verb: 'run',
  version: 1,
  input: PwJob,
  output: PwRun,
  identity: ({ engineVersion, input, projections, parent }) => [engineVersion, input, projections, parent?.key],
  demand: ({ coreSeconds }) => ({ work: 'pw', coreSeconds }),
  // pw.x exits with 0 whenever it stops of its own accord, converged or not. Anything else may be the machine's fault.
  isRepeatable: ({ exitCode }) => exitCode === 0,
});
