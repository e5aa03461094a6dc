import { ExecutionFailure, type ExecutionFailureKind, type Resources } from '../executor.ts';
import { inOneLine } from './commands.ts';

interface Ending {
  kind: ExecutionFailureKind;
  cause(resources: Resources): string;
  remedy?: string;
  /** What slurmstepd writes into the job's output. */
  logged?: RegExp;
}

const BROKEN_NODE = 'Nothing is wrong with the calculation; if it happens again, tell the administrators';

/** By State, since ExitCode is 0:0 for most of these. */
const ENDINGS: Record<string, Ending> = {
  TIMEOUT: {
    kind: 'deadline',
    cause: ({ seconds }) => `reached its time limit of ${minutesOf(seconds)} min`,
    logged: /CANCELLED AT \S+ DUE TO TIME LIMIT/,
  },
  OUT_OF_MEMORY: {
    kind: 'out-of-memory',
    cause: ({ memoryGiB }) => `needed more than its ${memoryGiB} GiB of memory`,
    logged: /oom.kill event|Exceeded job memory limit/i,
  },
  PREEMPTED: {
    kind: 'evicted',
    cause: () => 'had to make way for a more urgent job',
    remedy: 'Nothing is wrong with the calculation; if it happens often, use a partition or qos that is not pre-empted',
    logged: /CANCELLED AT \S+ DUE TO PREEMPTION/,
  },
  NODE_FAIL: { kind: 'evicted', cause: () => 'lost its node', remedy: BROKEN_NODE, logged: /DUE TO NODE FAILURE/ },
  BOOT_FAIL: { kind: 'evicted', cause: () => 'got a node that did not start', remedy: BROKEN_NODE },
  DEADLINE: {
    kind: 'unschedulable',
    cause: () => 'could not end by its --deadline',
    remedy: 'Correct the directives of the class',
  },
  CANCELLED: {
    kind: 'lost',
    cause: () => 'was cancelled from outside Solido',
    remedy: 'If that was not you, ask the administrators why',
    logged: /\*\*\* JOB \d+ ON \S+ CANCELLED AT/,
  },
};

export const minutesOf = (seconds: number): number => Math.ceil(seconds / 60);

/** Any other state, such as one of a newer Slurm, is taken for a job that is still under way. */
export const isFinal = ({ state }: { state: string }): boolean =>
  state in ENDINGS || state === 'COMPLETED' || state === 'FAILED';

/**
 * Reasons for waiting that time will not remove. PartitionNodeLimit is not among them, since nodes that are drained
 * give it too, and nor is InvalidAccount, which sites without accounting can show for any waiting job.
 */
export const canNeverStart = (reason: string): boolean =>
  /^(Partition(TimeLimit|Config)|BadConstraints|DependencyNeverSatisfied|InvalidQOS|MaxMemPerLimit)$/.test(reason) ||
  /^(Account|QOS)NotAllowed|^QOSMin|^(QOS|Assoc)Max.*Per(Job|Node)|^Job's (account|QOS) not permitted/.test(reason);

export interface Evidence {
  id: string | undefined;
  /** None when Slurm has forgotten the job. */
  state: string | undefined;
  /** The end of what Slurm, the modules and the setup lines printed. */
  log: string;
  hasStarted: boolean;
  hasFinished: boolean;
  folder: string;
}

/** Why a job that has ended has no result. Nothing, when its commands ran and only they can have failed. */
export function failureOf(evidence: Evidence, className: string, resources: Resources): ExecutionFailure | undefined {
  const { id, log, hasStarted, hasFinished, folder } = evidence;
  const logged = Object.keys(ENDINGS).find((state) => ENDINGS[state]?.logged?.test(log));
  // Without cgroups, Slurm reports a job that it ended for its memory as cancelled or failed.
  const state = logged === 'OUT_OF_MEMORY' ? logged : (evidence.state ?? logged);
  const job = id ? `Slurm job ${id}` : 'The Slurm job';
  const fail = (kind: ExecutionFailureKind, cause: string, remedy?: string) =>
    new ExecutionFailure(kind, className, `${job} ${cause}`, remedy);

  const ending = ENDINGS[state ?? ''];
  if (ending) return fail(ending.kind, `${ending.cause(resources)}: ${state}`, ending.remedy);
  if (hasFinished) return undefined;
  const lastWords = log.trim() ? `: ${inOneLine(log.slice(-500))}` : '';
  if (!state)
    return fail('lost', `left the queue without a result${lastWords}`, 'Ask the administrators what ended it');
  if (!hasStarted)
    return fail(
      'staging',
      `ended without working in ${folder}${lastWords}`,
      'Set folder of the class to one that the compute nodes share with this machine',
    );
  return fail('refused', `failed in its script${lastWords}`, 'Correct the modules and setup of the class');
}
