import type { V1ContainerStatus, V1Job, V1Pod } from '@kubernetes/client-node';
import { FileRef } from '../../store/file-store.ts';
import type { ExecutionFailureKind, Resources } from '../executor.ts';
import { CONTAINERS } from './manifest.ts';
import { DISK_FULL_CODE } from './stage-protocol.ts';

export interface Fault {
  kind: ExecutionFailureKind;
  cause: string;
  remedy?: string;
}

export type JobState =
  | { is: 'done'; report: FileRef }
  | ({ is: 'failed' } & Fault)
  /** A failure, unless it passes. */
  | ({ is: 'stuck' } & Fault)
  /** The scheduler has found no node, for these reasons. */
  | { is: 'unplaced'; reasons: string }
  | { is: 'podless' }
  | { is: 'going'; status?: string };

const HOPELESS_PULLS = ['InvalidImageName', 'ErrImageNeverPull'];
const FAILED_PULLS = ['ErrImagePull', 'ImagePullBackOff', 'ImageInspectError', 'RegistryUnavailable'];
const FAILED_STARTS = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];
const CORRECT_THE_POD = 'Correct the image, env, volumes or security context of the class';

export const quoted = (message: string | undefined): string =>
  (message ?? 'no reason was given')
    .trim()
    .replace(/\s+/g, ' ')
    .slice(-600)
    .replace(/[.\s]+$/, '');

const containersOf = (pod: V1Pod | undefined): V1ContainerStatus[] => [
  ...(pod?.status?.initContainerStatuses ?? []),
  ...(pod?.status?.containerStatuses ?? []),
];
export const stateOfContainer = (pod: V1Pod | undefined, name: string) =>
  containersOf(pod).find((container) => container.name === name)?.state;
const conditionOf = (object: V1Job | V1Pod | undefined, type: string, status = 'True') =>
  object?.status?.conditions?.find((condition) => condition.type === type && condition.status === status);

/** Reads how a job stands from its Job and its pod, either of which may be unknown. */
export function stateOf(job: V1Job | undefined, pod: V1Pod | undefined, resources: Resources): JobState {
  const fault = pod && (memoryFault(pod, resources) ?? (reportOf(pod) ? undefined : podFault(pod, resources)));
  if (fault) return { is: 'failed', ...fault };
  const report = reportOf(pod);
  if (report) return { is: 'done', report };
  // Kueue suspends a Job until it has quota, and again to pre-empt it, which deletes the pod.
  if (job?.spec?.suspend) return { is: 'going', status: 'waiting in the queue' };
  if (!pod) return { is: 'podless' };

  const unplaced = conditionOf(pod, 'PodScheduled', 'False');
  if (unplaced?.reason === 'Unschedulable') return { is: 'unplaced', reasons: quoted(unplaced.message) };
  for (const { image, name, state } of containersOf(pod)) {
    const { reason = '', message } = state?.waiting ?? {};
    const pull = { kind: 'image-pull', cause: `The image ${image} cannot be pulled: ${quoted(message)}` } as const;
    if (HOPELESS_PULLS.includes(reason)) return { is: 'failed', ...pull };
    if (FAILED_PULLS.includes(reason)) return { is: 'stuck', ...pull };
    const cause = `The container ${name} cannot start: ${quoted(message)}`;
    if (FAILED_STARTS.includes(reason)) return { is: 'stuck', kind: 'refused', cause, remedy: CORRECT_THE_POD };
  }
  const main = stateOfContainer(pod, CONTAINERS.main);
  return {
    is: 'going',
    status: main?.running ? undefined : main?.terminated ? 'storing the results' : 'starting a pod',
  };
}

export const hasEnded = (job: V1Job): boolean => Boolean(conditionOf(job, 'Failed') ?? conditionOf(job, 'Complete'));

function reportOf(pod: V1Pod | undefined): FileRef | undefined {
  const { exitCode, message } = stateOfContainer(pod, CONTAINERS.out)?.terminated ?? {};
  return exitCode === 0 ? FileRef.safeParse(message).data : undefined;
}

/** The kernel may kill only pw.x, and then the pod goes on as if nothing had happened. */
function memoryFault(pod: V1Pod, { memoryGiB }: Resources): Fault | undefined {
  if (stateOfContainer(pod, CONTAINERS.main)?.terminated?.reason !== 'OOMKilled') return undefined;
  return { kind: 'out-of-memory', cause: `The job was OOMKilled at its limit of ${memoryGiB} GiB of memory` };
}

function podFault(pod: V1Pod, { seconds }: Resources): Fault | undefined {
  const { phase, reason, message } = pod.status ?? {};
  if (reason === 'DeadlineExceeded' && stateOfContainer(pod, CONTAINERS.main)?.terminated?.exitCode === 0)
    return {
      kind: 'staging',
      cause: "The job had ended, but its results were not stored before the pod's deadline",
      remedy: 'Check that jobs reach the file store, or raise staging.minutes of the class',
    };
  if (reason === 'DeadlineExceeded')
    return { kind: 'deadline', cause: `The job passed its time limit of ${Number((seconds / 60).toFixed(2))} minutes` };
  if (reason === 'Evicted' && /emptydir|ephemeral/i.test(message ?? ''))
    return { kind: 'disk-full', cause: `The job ran out of scratch space: ${quoted(message)}`, remedy: MORE_SCRATCH };
  const disruption = conditionOf(pod, 'DisruptionTarget');
  if (disruption || (phase === 'Failed' && reason))
    return { kind: 'evicted', cause: `The job's pod was evicted: ${quoted(message ?? disruption?.message)}` };
  // Until the pod has ended, a container that was killed does not show by whom, or why.
  if (phase !== 'Failed' && phase !== 'Succeeded') return undefined;
  if (pod.metadata?.deletionTimestamp) return { kind: 'evicted', cause: "The job's pod was deleted" };

  const broken = containersOf(pod).find(({ state }) => state?.terminated?.exitCode);
  const ending = broken?.state?.terminated;
  const what = `The container ${broken?.name ?? CONTAINERS.out} failed: ${quoted(ending?.message ?? ending?.reason)}`;
  if (ending?.reason === 'StartError') return { kind: 'refused', cause: what, remedy: CORRECT_THE_POD };
  if (broken?.name === CONTAINERS.main) return { kind: 'lost', cause: what };
  if (ending?.exitCode === DISK_FULL_CODE)
    return { kind: 'disk-full', cause: "The job's scratch disk is full", remedy: MORE_SCRATCH };
  return { kind: 'staging', cause: what };
}

const MORE_SCRATCH = "Raise scratchGiB of the class, or free the node's disk";
