import { z } from 'zod';
import { batchBasics, Launcher } from '../class-basics.ts';
import { MPIRUN } from '../open-mpi.ts';

// These go into the pod as they are written, and the API server checks them strictly.
const Fields = z.record(z.string(), z.unknown());
const Named = z.array(z.looseObject({ name: z.string() })).default([]);
const Mounts = z.array(z.looseObject({ name: z.string(), mountPath: z.string() })).default([]);
const Labels = z.record(z.string(), z.string()).default({});

const container = {
  image: z.string().min(1),
  env: Named,
  envFrom: z.array(Fields).default([]),
  volumeMounts: Mounts,
};

export const KubernetesClass = z.strictObject({
  executor: z.literal('kubernetes'),
  ...batchBasics,
  /** By default that of the pod, or of the kubeconfig's context. */
  namespace: z.string().min(1).optional(),
  ...container,
  launcher: Launcher.default(MPIRUN),
  /** The containers that bring files from the store and back. Only they need its credentials. */
  staging: z.strictObject({
    ...container,
    /** By default the runner's own Node and staging program, since it runs in the same image. */
    command: z.array(z.string()).min(1).optional(),
    /** Added to the time limit, for pulling images and moving files. */
    minutes: z.number().min(0).default(15),
  }),
  imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).optional(),
  imagePullSecrets: Named,
  nodeSelector: Labels,
  tolerations: z.array(Fields).default([]),
  /** A Kueue LocalQueue. */
  queue: z.string().min(1).optional(),
  serviceAccount: z.string().min(1).optional(),
  runtimeClassName: z.string().min(1).optional(),
  priorityClassName: z.string().min(1).optional(),
  labels: Labels,
  volumes: Named,
  scratchGiB: z.number().positive().optional(),
  /** Each is laid over defaults that meet the "restricted" Pod Security Standard. */
  podSecurityContext: Fields.default({}),
  securityContext: Fields.default({}),
  /** How long an image may fail to come, a pod may fit no node, or the watch may be refused, before that is a failure. */
  patienceSeconds: z.number().min(0).default(600),
});
export type KubernetesClass = z.infer<typeof KubernetesClass>;
