import { z } from 'zod';
import { Failure, Shutdown } from '../errors.ts';
import { FileRef } from '../store/file-store.ts';

export interface Command {
  /** The program, found on the PATH, and its arguments. No shell reads them. */
  argv: string[];
  /** The file in the job's folder that gets its standard output and error. */
  log: string;
  /** With more than one, the executor puts its MPI launcher in front. */
  ranks?: number;
  /** For each rank. Unlike `env`, this overrides the machine's environment. */
  threads?: number;
}

export interface Resources {
  cores: number;
  memoryGiB: number;
  gpus: number;
  /** Counted from the start of the commands; time in a queue is free. */
  seconds: number;
}

/** Commands that run one after another in a fresh folder, until one fails. Paths are relative to that folder. */
export interface BatchJob {
  /** With `attempt`, it names the job: running a job whose name exists adopts that one. */
  key: string;
  /** From 1. It goes up when the work is continued in a new job. */
  attempt: number;
  inputs: Record<string, FileRef>;
  commands: Command[];
  /** Defaults, which the class and the machine's environment override. */
  env: Record<string, string>;
  /** The folder with this machine's copy of the programs, for executors that can use it. It may install them. */
  localBin?(): Promise<string>;
  /** Glob patterns of the files to keep. They are kept after a command has failed, too. */
  outputs: string[];
  resources: Resources;
}

export interface JobWatcher {
  /** See `isCancelled`. Either way `run` rejects with the signal's reason. */
  signal: AbortSignal;
  /** Each line of each command's log, once and in order. */
  onLine?(line: string, log: string): void;
  /** A few words for the user while no command runs: "waiting for a node". */
  onStatus?(status: string): void;
  /** The job was there already, with the inputs it was given then. Its lines follow, from the first. */
  onAdopt?(): void;
}

export const JobReport = z.object({
  /** Of the last command that ran. */
  exitCode: z.int(),
  cpuSeconds: z.number(),
  outputs: z.record(z.string(), FileRef),
});
export type JobReport = z.infer<typeof JobReport>;

export interface BatchResult extends JobReport {
  /** Removes the job, and never rejects. Call it once the result is safe: until then, a successor can adopt it. */
  release(): Promise<void>;
}

export interface Executor {
  /** Rejects with an `ExecutionFailure` when the machinery failed, and then leaves no job that it can see. */
  run(job: BatchJob, watcher: JobWatcher): Promise<BatchResult>;
  close(): Promise<void>;
}

/** A cancelled task's job is removed. A process that is merely stopping leaves it running, for its successor. */
export const isCancelled = (signal: AbortSignal): boolean => signal.aborted && !(signal.reason instanceof Shutdown);

export const jobName = ({ key, attempt }: Pick<BatchJob, 'key' | 'attempt'>): string =>
  `solido-${key.slice(0, 32)}-${attempt}`;

const REMEDIES = {
  'out-of-memory': 'Raise memoryGiB of the class, or send calculations of this size to a larger one',
  evicted: 'Nothing is wrong with the calculation; if it happens often, use nodes that are not pre-empted',
  deadline: 'Raise timeLimitMinutes or cores of the class',
  'image-pull': 'Correct the image, imagePullPolicy or imagePullSecrets of the class',
  unschedulable: 'Make the class fit a node that exists: check its placement, cores, memoryGiB and gpus',
  'disk-full': 'Free some space there, or give the class more scratch space',
  refused: "Correct the class, or the runner's access to the cluster",
  staging: 'Check that jobs reach the same file store as the services',
  lost: "Look at the cluster's record of the job",
} as const;
export type ExecutionFailureKind = keyof typeof REMEDIES;

/** A fault of the machinery rather than of the calculation. Like every failure, it is never cached. */
export class ExecutionFailure extends Failure {
  readonly kind: ExecutionFailureKind;

  /** `cause` is a sentence without its full stop. */
  constructor(kind: ExecutionFailureKind, className: string, cause: string, remedy: string = REMEDIES[kind]) {
    super(`${cause} (${kind}, in the resource class ${className}). ${remedy}, then resume the study.`);
    this.kind = kind;
  }
}
