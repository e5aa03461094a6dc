import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Job } from '@kubernetes/client-node';
import { SpanKind } from '@opentelemetry/api';
import type { Config } from '../../config.ts';
import type { FileStore } from '../../store/file-store.ts';
import { log } from '../../telemetry/log.ts';
import { inSpan } from '../../telemetry/tracing.ts';
import {
  type BatchJob,
  type BatchResult,
  ExecutionFailure,
  type Executor,
  isCancelled,
  JobReport,
  type JobWatcher,
  jobName,
} from '../executor.ts';
import { connectApi, isRefusal, jobsPath, reasonOf, statusCodeOf } from './api.ts';
import { follow, type Site, Unwatched } from './follow.ts';
import { watchJobs } from './job-watch.ts';
import { jobManifest, type NamedClass } from './manifest.ts';
import { StagingOrder } from './stage-protocol.ts';

const RETRY_MS = 1000;
const DELETE_TRIES = 5;

export function kubernetesExecutor(settings: NamedClass, config: Config, files: FileStore): Executor {
  const api = connectApi();
  if (!api) {
    const remedy = 'Set KUBECONFIG, or run the worker in a pod with a service account';
    throw new ExecutionFailure('refused', settings.name, 'No Kubernetes cluster is configured', remedy);
  }
  const namespace = settings.namespace ?? api.ownNamespace;
  const site = { api, namespace, settings, watch: watchJobs(api, namespace) };

  async function run(job: BatchJob, watcher: JobWatcher): Promise<BatchResult> {
    const order = await files.put(JSON.stringify(StagingOrder.parse(job)));
    const submitted = await submit(site, jobManifest(job, order, settings, config), watcher);
    const release = () => remove(site, submitted);
    try {
      const report = await follow(site, submitted, job.resources, watcher);
      return { ...JobReport.parse(JSON.parse((await files.read(report)).toString())), release };
    } catch (error) {
      const hasFailed = error instanceof ExecutionFailure && !(error instanceof Unwatched);
      if (hasFailed || isCancelled(watcher.signal)) await release();
      watcher.signal.throwIfAborted();
      throw error;
    }
  }

  return {
    run(job, watcher) {
      const attributes = { 'k8s.job.name': jobName(job), 'k8s.namespace.name': namespace };
      return inSpan('kubernetes job', { kind: SpanKind.CLIENT, attributes }, () => run(job, watcher));
    },
    close: async () => site.watch.release(),
  };
}

/** Creates the Job, or adopts the one of that name. An API server that is out of reach is waited for. */
async function submit({ api, namespace, settings }: Site, body: V1Job, watcher: JobWatcher): Promise<V1Job> {
  const name = body.metadata?.name ?? '';
  const giveUpAt = Date.now() + 1000 * settings.patienceSeconds;
  while (true) {
    watcher.signal.throwIfAborted();
    try {
      return await api.create(jobsPath(namespace), body);
    } catch (error) {
      if (statusCodeOf(error) === 409) {
        const existing = await api.batch.readNamespacedJob({ name, namespace }).catch(() => undefined);
        if (existing && !existing.metadata?.deletionTimestamp) {
          watcher.onAdopt?.();
          return existing;
        }
      }
      const reason = reasonOf(error);
      const isQueue = reason.includes('exceeded quota');
      if (!isQueue && (isRefusal(error) || Date.now() > giveUpAt))
        throw new ExecutionFailure('refused', settings.name, `Kubernetes at ${api.server} took no Job: ${reason}`);
      watcher.onStatus?.(`waiting for Kubernetes: ${reason}`);
    }
    await sleep(RETRY_MS, undefined, { signal: watcher.signal }).catch(() => {});
  }
}

async function remove({ api, namespace }: Site, { metadata }: V1Job): Promise<void> {
  const { name = '', uid } = metadata ?? {};
  for (let tries = 1; ; tries++) {
    try {
      // The name may be a newer Job's by now.
      const body = { propagationPolicy: 'Background', preconditions: { uid } };
      await api.batch.deleteNamespacedJob({ name, namespace, body });
      return;
    } catch (error) {
      if ([404, 409].includes(statusCodeOf(error) ?? 0)) return;
      if (tries === DELETE_TRIES) return log.warn({ job: name, reason: reasonOf(error) }, 'could not delete a Job');
      await sleep(RETRY_MS);
    }
  }
}
