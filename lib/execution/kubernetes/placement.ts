import type { V1Node, V1Pod, V1Taint, V1Toleration } from '@kubernetes/client-node';
import { quantityToScalar } from '@kubernetes/client-node/dist/util.js';
import type { Resources } from '../executor.ts';
import { type Api, selectorOf } from './api.ts';
import type { KubernetesClass } from './schema.ts';

/** The scheduler's words for a node that is only busy, or briefly out of service. */
const PASSING = /Insufficient |Too many pods|node\.kubernetes\.io\/|were unschedulable/;
/** Kubernetes puts these on a node that is starting, cordoned or unwell, and takes them off again. */
const PASSING_TAINT = /^node\.(cloudprovider\.)?kubernetes\.io\//;

/**
 * Whether a pod that has no node waits for one that is busy. The scheduler says "Insufficient" both of a busy node and
 * of one that is too small, and gives one reason for each node, so the nodes are asked too, where we may list them.
 */
export async function waitsForBusyNode(
  api: Api,
  reasons: string,
  pod: V1Pod,
  { nodeSelector, scratchGiB = 0 }: KubernetesClass,
  resources: Resources,
): Promise<boolean> {
  // What follows is about pre-empting other pods.
  if (!PASSING.test(reasons.split('preemption:')[0] ?? '')) return false;
  const labelSelector = selectorOf(nodeSelector);
  const nodes = await api.core.listNode({ labelSelector }).catch(() => undefined);
  // The pod's tolerations include those that admission has added to the class's.
  const tolerations = pod.spec?.tolerations ?? [];
  return nodes?.items.some((node) => couldHold(node, resources, scratchGiB, tolerations)) ?? true;
}

export function couldHold(
  node: V1Node,
  { cores, memoryGiB, gpus }: Resources,
  scratchGiB: number,
  tolerations: V1Toleration[],
): boolean {
  const has = (resource: string) => Number(quantityToScalar(node.status?.allocatable?.[resource] ?? '0'));
  return (
    admits(node, tolerations) &&
    has('cpu') >= cores &&
    has('memory') >= memoryGiB * 2 ** 30 &&
    has('nvidia.com/gpu') >= gpus &&
    has('ephemeral-storage') >= scratchGiB * 2 ** 30
  );
}

const admits = ({ spec }: V1Node, tolerations: V1Toleration[]): boolean =>
  (spec?.taints ?? [])
    .filter(({ key, effect }) => effect !== 'PreferNoSchedule' && !PASSING_TAINT.test(key))
    .every((taint) => tolerations.some((toleration) => tolerates(toleration, taint)));

const tolerates = ({ key, operator, value = '', effect }: V1Toleration, taint: V1Taint): boolean =>
  (!key || key === taint.key) &&
  (!effect || effect === taint.effect) &&
  (operator === 'Exists' || value === (taint.value ?? ''));
