import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { batchBasics, Launcher } from '../class-basics.ts';

/** YAML reads an account such as 0123 as a number, which has lost its spelling by then. */
const Word = z.string('write it as text, in quotes if it looks like a number.').min(1);
const oneOrMore = <T extends z.ZodType>(item: T) =>
  z.preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(item)).default([]);

/** Options that Solido sets from the other keys, or with which it would lose sight of the job. */
const OWN_OPTIONS = (
  'account array chdir clusters cpus-per-task error gres job-name mem nodes ntasks output partition qos requeue ' +
  'test-only time wait wrap'
).split(' ');

const Directive = z
  .string()
  .regex(/^--[a-z][a-z-]*(=.*)?$/, 'write one long option of sbatch, as in "--constraint=a100".')
  .refine(
    (directive) => !OWN_OPTIONS.includes(directive.slice(2).replace(/=.*/, '')),
    'Solido decides this option of sbatch. Leave it out, and use the keys of the class.',
  );

export const SlurmClass = z
  .strictObject({
    executor: z.literal('slurm'),
    ...batchBasics,
    /** Over how many nodes `cores`, `memoryGiB` and `gpus` are spread. */
    nodes: z.int().min(1).default(1),
    partition: Word.optional(),
    account: Word.optional(),
    qos: Word.optional(),
    /** For each node. By default, `gpu:` and the node's share of `gpus`. */
    gres: Word.optional(),
    directives: oneOrMore(Directive),
    /** Names for `module load`. */
    modules: oneOrMore(Word.regex(/^\S+$/, 'give the name of one module, as in "qe/7.5". Commands go under setup.')),
    /** Lines of bash, which run after the modules are loaded. */
    setup: oneOrMore(Word),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number()]).transform(String)).default({}),
    /** Solido's own pw.x and Python, or those that `modules` and `setup` put on the PATH. */
    programs: z.enum(['packaged', 'site']).optional(),
    launcher: z.union([z.enum(['srun', 'mpirun']), Launcher]).optional(),
    /** Holds the jobs' folders, and is the same path on every node. */
    folder: z.string().refine(isAbsolute, 'give the whole path, beginning with "/".').optional(),
    pollSeconds: z.number().min(0.1).default(30),
    /** How long a submission waits for a controller that is away. */
    patienceSeconds: z.number().positive().default(600),
  })
  .refine(({ gpus, nodes }) => gpus % nodes === 0, {
    path: ['gpus'],
    error: 'each node gets the same number, so give a multiple of nodes.',
  })
  .refine(({ gres, gpus }) => gpus > 0 || !/(^|,)gpu\b/.test(gres ?? ''), {
    path: ['gpus'],
    error: 'gres asks for GPUs, so say how many a job has.',
  });
export type SlurmClass = z.infer<typeof SlurmClass>;
export type NamedClass = SlurmClass & { name: string };
