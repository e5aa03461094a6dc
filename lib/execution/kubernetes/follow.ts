import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Job, V1Pod } from '@kubernetes/client-node';
import { defined } from '../../errors.ts';
import type { FileRef } from '../../store/file-store.ts';
import { ExecutionFailure, type JobWatcher, type Resources } from '../executor.ts';
import { scriptReader } from '../script.ts';
import { type Api, podsPath, statusCodeOf } from './api.ts';
import type { JobWatch } from './job-watch.ts';
import { CONTAINERS, type NamedClass } from './manifest.ts';
import { waitsForBusyNode } from './placement.ts';
import { followLog } from './pod-log.ts';
import { type Fault, hasEnded, type JobState, quoted, stateOf, stateOfContainer } from './pod-state.ts';

export interface Site {
  api: Api;
  namespace: string;
  watch: JobWatch;
  settings: NamedClass;
}

/** The runner cannot see the Job, which may well be running, so it is left to be adopted. */
export class Unwatched extends ExecutionFailure {}

type Finding = Fault & { final?: boolean; unwatched?: boolean };

/** Some troubles change no object, so a job that is not running is looked into this often. */
const INQUIRY_MS = { first: 2000, longest: 60_000 };
/** The result does not wait longer for the last lines of a log. */
const LOG_PATIENCE_MS = 3000;

/** Follows a Job to its end, and returns the reference of its report. */
export async function follow(
  site: Site,
  submitted: V1Job,
  resources: Resources,
  watcher: JobWatcher,
): Promise<FileRef> {
  const { api, namespace, watch, settings } = site;
  const uid = defined(submitted.metadata?.uid);
  const over = new AbortController();
  const signal = AbortSignal.any([watcher.signal, over.signal]);
  let pod: V1Pod | undefined;
  let changed = Promise.withResolvers<void>();
  signal.addEventListener('abort', () => changed.resolve());
  const stopListening = watch.listen(uid, (latest) => {
    pod = latest ?? pod;
    changed.resolve();
  });

  let logged: Promise<void> | undefined;
  let shown: string | undefined;
  const show = (status: string | undefined) => {
    if (status && status !== shown) watcher.onStatus?.(status);
    shown = status;
  };
  const inquiry = { due: Date.now() + INQUIRY_MS.first, pause: INQUIRY_MS.first };
  let troubled: { kind: Fault['kind']; since: number } | undefined;
  const failure = ({ kind, cause, remedy, unwatched }: Finding) =>
    new (unwatched ? Unwatched : ExecutionFailure)(kind, settings.name, cause, remedy);

  try {
    while (true) {
      watcher.signal.throwIfAborted();
      changed = Promise.withResolvers();
      const job = watch.job(uid);
      pod = job?.spec?.suspend ? undefined : (watch.pod(uid) ?? pod);
      const main = () => stateOfContainer(pod, CONTAINERS.main);
      if (watcher.onLine && (main()?.running || main()?.terminated)) {
        const path = `${podsPath(namespace)}/${pod?.metadata?.name}`;
        const onLine = scriptReader(watcher.onLine);
        logged ??= followLog(api, { pod: path, onLine, hasEnded: () => Boolean(main()?.terminated), signal });
      }

      const state = stateOf(job, pod, resources);
      if (state.is === 'failed') throw failure(state);
      if (state.is === 'done') {
        await Promise.race([logged, sleep(LOG_PATIENCE_MS, undefined, { signal })]);
        return state.report;
      }
      if (state.is === 'going' && !troubled) show(state.status);

      if (Date.now() >= inquiry.due) {
        const finding = await inquire(site, submitted, state, pod, resources);
        if (finding?.final) throw failure(finding);
        if (finding?.kind !== troubled?.kind) troubled = finding && { kind: finding.kind, since: Date.now() };
        if (finding && troubled && Date.now() - troubled.since >= 1000 * settings.patienceSeconds)
          throw failure(finding);
        if (finding) show(`waiting: ${finding.cause}`);
        else if (state.is === 'unplaced') show(`waiting for a busy node: ${state.reasons}`);
        inquiry.pause = Math.min(1.5 * inquiry.pause, INQUIRY_MS.longest);
        inquiry.due = Date.now() + inquiry.pause;
      }
      const timer = setTimeout(changed.resolve, inquiry.due - Date.now());
      await changed.promise.finally(() => clearTimeout(timer));
    }
  } finally {
    stopListening();
    over.abort();
  }
}

/** Asks the server what the watch cannot tell. A fault that is not final may still pass. */
async function inquire(
  { api, namespace, watch, settings }: Site,
  submitted: V1Job,
  state: JobState,
  pod: V1Pod | undefined,
  resources: Resources,
): Promise<Finding | undefined> {
  const refusal = watch.refusal();
  if (refusal)
    return { kind: 'refused', cause: `Kubernetes does not let the runner watch: ${refusal}`, unwatched: true };
  const [name, uid] = [defined(submitted.metadata?.name), defined(submitted.metadata?.uid)];
  const job = watch.job(uid);
  // The two watches run apart, and either may lag.
  if (!job || (!watch.pod(uid) && (pod || hasEnded(job)))) {
    const labelSelector = `controller-uid=${uid}`;
    const [current, pods] = await Promise.all([
      api.batch
        .readNamespacedJob({ name, namespace })
        .catch((error) => (statusCodeOf(error) === 404 ? null : undefined)),
      api.core.listNamespacedPod({ namespace, labelSelector }).catch(() => undefined),
    ]);
    if (current === null || (current && current.metadata?.uid !== uid))
      return { kind: 'lost', cause: `The Job ${name} was deleted`, remedy: 'Find out by whom', final: true };
    if (current && hasEnded(current) && pods?.items.length === 0)
      return { kind: 'evicted', cause: "The job's pod was deleted", final: true };
    return undefined;
  }

  if (state.is === 'stuck') return state;
  if (state.is === 'unplaced' && !(await waitsForBusyNode(api, state.reasons, defined(pod), settings, resources)))
    return { kind: 'unschedulable', cause: `No node of the cluster can take the job's pod: ${state.reasons}` };
  // Only events say why a pod was not admitted, or why its volumes do not come.
  const isUnstarted = state.is === 'going' && stateOfContainer(pod, CONTAINERS.in)?.waiting;
  if (state.is !== 'podless' && !isUnstarted) return undefined;
  const fieldSelector = `involvedObject.uid=${pod?.metadata?.uid ?? uid},reason=${pod ? 'FailedMount' : 'FailedCreate'}`;
  const events = await api.core.listNamespacedEvent({ namespace, fieldSelector }).catch(() => undefined);
  const message = events?.items.at(-1)?.message;
  // A quota that is used up is a queue like any other.
  if (!message || message.includes('exceeded quota')) return undefined;
  return { kind: 'refused', cause: `Kubernetes does not start the job's pod: ${quoted(message)}` };
}
