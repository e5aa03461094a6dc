import type { V1Node } from '@kubernetes/client-node';
import { quantityToScalar } from '@kubernetes/client-node/dist/util.js';
import type { Resources } from '../executor.ts';
import { type Api, selectorOf } from './api.ts';

/** The scheduler's words for a node that is only busy, or briefly out of service. */
const PASSING = /Insufficient |Too many pods|node\.kubernetes\.io\/|were unschedulable/;

/**
 * Whether a pod that has no node waits for one that is busy. The scheduler says "Insufficient" both of a busy node and
 * of one that is too small, so the nodes are asked too, where we may list them.
 */
export async function waitsForBusyNode(
  api: Api,
  reasons: string,
  nodeSelector: Record<string, string>,
  resources: Resources,
): Promise<boolean> {
  // What follows is about pre-empting other pods.
  if (!PASSING.test(reasons.split('preemption:')[0] ?? '')) return false;
  const labelSelector = selectorOf(nodeSelector);
  const nodes = await api.core.listNode({ labelSelector }).catch(() => undefined);
  return nodes?.items.some((node) => couldHold(node, resources)) ?? true;
}

function couldHold({ status }: V1Node, { cores, memoryGiB, gpus }: Resources): boolean {
  const has = (resource: string) => Number(quantityToScalar(status?.allocatable?.[resource] ?? '0'));
  return has('cpu') >= cores && has('memory') >= memoryGiB * 2 ** 30 && has('nvidia.com/gpu') >= gpus;
}
