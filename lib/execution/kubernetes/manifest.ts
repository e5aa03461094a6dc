import { join } from 'node:path';
import type { V1Container, V1Job } from '@kubernetes/client-node';
import type { Config } from '../../config.ts';
import type { FileRef } from '../../store/file-store.ts';
import { traceContext } from '../../telemetry/tracing.ts';
import { type BatchJob, jobName } from '../executor.ts';
import { ONE_NODE_MPI } from '../open-mpi.ts';
import { jobScript } from '../script.ts';
import type { KubernetesClass } from './schema.ts';

export type NamedClass = KubernetesClass & { name: string };

export const JOB_LABELS = { 'app.kubernetes.io/managed-by': 'solido', 'app.kubernetes.io/component': 'job' };
export const CONTAINERS = { in: 'stage-in', main: 'main', out: 'stage-out' } as const;

const FOLDER = '/scratch';
/** The runner deletes its Jobs. This is how long a finished one waits for a runner that has died. */
const KEPT_SECONDS = 24 * 3600;
const INHERITED = ['AWS_REGION', 'OTEL_EXPORTER_OTLP_ENDPOINT', 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT'];

const mebibytes = (gibibytes: number) => `${Math.ceil(gibibytes * 1024)}Mi`;
/** Kubernetes would replace $(NAME) with a variable, and $$ with $. */
const verbatim = (text: string) => text.replaceAll('$', () => '$$');
/** Anybody who may read Jobs could read the token or password before the @ of a URL. */
const unlessSecret = (value = '') => (/(^|\/\/)[^/]*@/.test(value) ? undefined : value);

/** `order` is the stored document that tells the staging containers what to move. */
export function jobManifest(job: BatchJob, order: FileRef, settings: NamedClass, config: Config): V1Job {
  const { staging, queue, scratchGiB } = settings;
  const labels = { ...settings.labels, ...JOB_LABELS, 'solido.dev/class': settings.name };
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: {
      name: jobName(job),
      labels: { ...labels, ...(queue && { 'kueue.x-k8s.io/queue-name': queue }) },
      annotations: { 'solido.dev/key': job.key },
    },
    spec: {
      // Whether to try again is for the runner to decide.
      backoffLimit: 0,
      ttlSecondsAfterFinished: KEPT_SECONDS,
      template: {
        metadata: { labels },
        spec: {
          restartPolicy: 'Never',
          // A deadline on the Job would also count the wait for a node.
          activeDeadlineSeconds: Math.ceil(job.resources.seconds + 60 * staging.minutes),
          // Init containers run one after another, so the engine's image needs nothing of ours to be waited for.
          initContainers: [stagingContainer('in', order, settings, config), mainContainer(job, settings)],
          containers: [stagingContainer('out', order, settings, config)],
          volumes: [
            { name: 'solido-scratch', emptyDir: { sizeLimit: scratchGiB ? mebibytes(scratchGiB) : undefined } },
            { name: 'solido-tmp', emptyDir: {} },
            // MPI ranks talk through it, and the default is 64 MB.
            { name: 'solido-shm', emptyDir: { medium: 'Memory' } },
            ...settings.volumes,
          ],
          nodeSelector: settings.nodeSelector,
          tolerations: settings.tolerations,
          imagePullSecrets: settings.imagePullSecrets,
          runtimeClassName: settings.runtimeClassName,
          priorityClassName: settings.priorityClassName,
          serviceAccountName: settings.serviceAccount,
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          // The shell that is the first process of the main container ignores SIGTERM.
          terminationGracePeriodSeconds: 2,
          securityContext: {
            runAsNonRoot: true,
            runAsUser: 10001,
            runAsGroup: 10001,
            seccompProfile: { type: 'RuntimeDefault' },
            ...settings.podSecurityContext,
          },
        },
      },
    },
  };
}

function container(settings: NamedClass, own: NamedClass | NamedClass['staging'], env: Record<string, unknown>) {
  const given = Object.entries(env).filter(([name, value]) => value && !own.env.some((one) => one.name === name));
  return {
    image: own.image,
    imagePullPolicy: settings.imagePullPolicy,
    env: [...given.map(([name, value]) => ({ name, value: verbatim(String(value)) })), ...own.env],
    envFrom: own.envFrom,
    volumeMounts: [
      { name: 'solido-scratch', mountPath: FOLDER },
      { name: 'solido-tmp', mountPath: '/tmp' },
      { name: 'solido-shm', mountPath: '/dev/shm' },
      ...own.volumeMounts,
    ],
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
      ...settings.securityContext,
    },
  };
}

function mainContainer(job: BatchJob, settings: NamedClass): V1Container {
  const { cores, memoryGiB, gpus } = job.resources;
  const limits = { memory: mebibytes(memoryGiB), ...(gpus > 0 && { 'nvidia.com/gpu': String(gpus) }) };
  const scratch = settings.scratchGiB && { 'ephemeral-storage': mebibytes(settings.scratchGiB) };
  // Between GPUs, the image's own choice of transport is the fast one.
  const env = { HOME: '/tmp', ...(gpus <= 1 && ONE_NODE_MPI), ...job.env };
  return {
    ...container(settings, settings, {}),
    name: CONTAINERS.main,
    workingDir: FOLDER,
    command: ['sh', '-c', verbatim(jobScript({ ...job, env }, settings.launcher))],
    // Throttling one rank makes all the others spin, so cores are requested but not limited.
    resources: { requests: { cpu: String(cores), ...scratch, ...limits }, limits },
  };
}

function stagingContainer(direction: 'in' | 'out', order: FileRef, settings: NamedClass, config: Config): V1Container {
  const { traceparent, tracestate } = traceContext();
  const env = {
    SOLIDO_DATA: config.data,
    SOLIDO_FILES_URL: unlessSecret(config.filesUrl),
    ...Object.fromEntries(INHERITED.map((name) => [name, unlessSecret(process.env[name])])),
    TRACEPARENT: traceparent,
    TRACESTATE: tracestate,
  };
  const program = settings.staging.command ?? [process.execPath, join(import.meta.dirname, 'stage.ts')];
  return {
    ...container(settings, settings.staging, env),
    name: CONTAINERS[direction],
    command: [...program, direction, order, FOLDER],
    terminationMessagePolicy: 'FallbackToLogsOnError',
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '1Gi' } },
  };
}
