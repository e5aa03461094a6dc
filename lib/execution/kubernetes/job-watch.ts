import { EventEmitter } from 'node:events';
import type { V1Job, V1Pod } from '@kubernetes/client-node';
import { type Api, jobsPath, podsPath, selectorOf } from './api.ts';
import { JOB_LABELS } from './manifest.ts';
import { mirror } from './mirror.ts';

/** What is known of the Jobs of one namespace and their pods, by the Job's uid, since a name can be used again. */
export interface JobWatch {
  job(uid: string): V1Job | undefined;
  pod(uid: string): V1Pod | undefined;
  /** Returns the function that stops listening. The listener gets a pod even as it is deleted. */
  listen(uid: string, listener: (pod?: V1Pod) => void): () => void;
  /** Why the server does not let us watch, while it does not. */
  refusal(): string | undefined;
  release(): void;
}

const labelSelector = selectorOf(JOB_LABELS);
const shared = new Map<string, { users: number; stop: AbortController; watch: Omit<JobWatch, 'release'> }>();

/** All classes and services of a process share one watch on a namespace. */
export function watchJobs(api: Api, namespace: string): JobWatch {
  const place = `${api.server} ${namespace}`;
  const stop = new AbortController();
  const entry = shared.get(place) ?? { users: 0, stop, watch: start(api, namespace, stop.signal) };
  shared.set(place, entry);
  entry.users++;
  return {
    ...entry.watch,
    release() {
      if (--entry.users > 0) return;
      shared.delete(place);
      entry.stop.abort();
    },
  };
}

function start(api: Api, namespace: string, signal: AbortSignal): Omit<JobWatch, 'release'> {
  const changes = new EventEmitter();

  function index<T extends V1Job | V1Pod>(uidOf: (object: T) => string | undefined, tell: (object: T) => unknown) {
    const objects = new Map<string, T>();
    const state = { objects, refusal: undefined as string | undefined };
    const tellAll = () => {
      for (const uid of changes.eventNames()) changes.emit(uid);
    };
    return {
      state,
      labelSelector,
      onList(all: T[]) {
        objects.clear();
        state.refusal = undefined;
        for (const object of all) objects.set(uidOf(object) ?? '', object);
        tellAll();
      },
      onChange(object: T, deleted: boolean) {
        const uid = uidOf(object) ?? '';
        if (deleted) objects.delete(uid);
        else objects.set(uid, object);
        changes.emit(uid, tell(object));
      },
      onRefusal(reason: string) {
        state.refusal = reason;
        tellAll();
      },
    };
  }

  const jobs = index<V1Job>(
    (job) => job.metadata?.uid,
    () => undefined,
  );
  const pods = index<V1Pod>(
    (pod) => pod.metadata?.ownerReferences?.[0]?.uid,
    (pod) => pod,
  );
  const which = { namespace, labelSelector };
  void mirror(api, { ...jobs, path: jobsPath(namespace), list: () => api.batch.listNamespacedJob(which) }, signal);
  void mirror(api, { ...pods, path: podsPath(namespace), list: () => api.core.listNamespacedPod(which) }, signal);

  return {
    job: (uid) => jobs.state.objects.get(uid),
    pod: (uid) => pods.state.objects.get(uid),
    refusal: () => jobs.state.refusal ?? pods.state.refusal,
    listen(uid, listener) {
      changes.on(uid, listener);
      return () => changes.off(uid, listener);
    },
  };
}
