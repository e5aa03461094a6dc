import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { consumerName, TASK_STREAM } from '#lib/bus/nats-subjects.ts';
import { parseExecution } from '#lib/execution/classes.ts';
import { runPotential } from '#lib/tasks/mlip.ts';
import { runPw } from '#lib/tasks/qe-runner.ts';
import { SERVICE_NAMES } from '#lib/tasks/task.ts';
import { programsOf } from '../support/daemon.ts';

let bin: string;
beforeAll(async () => {
  bin = await programsOf('helm');
});

/** With no kubeconfig, so that it can turn to no cluster. */
const helm = (values: object, ...args: string[]) =>
  execFileSync(join(bin, 'helm'), [...args, 'charts/solido', '--values=-'], {
    input: stringify(values),
    env: { ...process.env, KUBECONFIG: '/dev/null' },
    encoding: 'utf8',
    stdio: 'pipe',
  });

function render(values: object) {
  const objects = parseAllDocuments(helm(values, 'template', 'lab')).flatMap((document) => document.toJS() ?? []);
  const all = (...kinds: string[]) => objects.filter(({ kind }) => kinds.includes(kind));
  const one = (kind: string, name: string) => all(kind).find(({ metadata }) => metadata.name === `lab-${name}`);
  const pods = all('Deployment', 'StatefulSet', 'Job').map(({ spec }) => spec.template);
  const execution = parseExecution(parse(one('ConfigMap', 'execution').data['execution.yaml']), 'the chart');
  return { all, one, pods, execution };
}

const componentOf = ({ metadata }) => metadata.labels['app.kubernetes.io/component'];
const variablesOf = ({ spec }) => Object.fromEntries(spec.containers[0].env.map(({ name, ...rest }) => [name, rest]));

const LAB = {
  execution: {
    classes: {
      small: { executor: 'local', takes: ['pw', 'mlip'], upToCoreSeconds: 1_000_000 },
      gpu: { executor: 'kubernetes', cores: 8, memoryGiB: 64, gpus: 1, image: 'vendor/qe:7.5' },
      cuda: { executor: 'local', takes: 'mlip' },
    },
  },
  workers: {
    small: { cores: 4, autoscaling: { minReplicas: 1, maxReplicas: 20 } },
    cuda: { resources: { limits: { 'nvidia.com/gpu': 1 } }, autoscaling: { minReplicas: 0, maxReplicas: 4 } },
  },
};
const PRODUCTION = {
  ...LAB,
  nats: { external: { secret: 'nats', monitoringEndpoint: 'nats.example.org:8222', account: 'LAB' } },
  database: { external: { secret: 'records' } },
  files: { external: { secret: 'bucket', url: 's3://lab?region=eu-west-1' } },
  otlpEndpoint: 'http://collector.example.org:4318',
  metrics: { podMonitor: true },
  networkPolicy: { egress: [{ to: [{ ipBlock: { cidr: '192.0.2.0/24' } }] }] },
};

describe.each(Object.entries({ trial: {}, lab: LAB, production: PRODUCTION }))('the values of a %s', (_, values) => {
  test('pass helm lint', () => expect(helm(values, 'lint', '--strict')).toContain('0 chart(s) failed'));

  test('give every service a Deployment, and every queue of a class its workers', () => {
    const { pods, execution } = render(values);
    const serving = pods.filter(({ spec }) => spec.containers[0].command[1] === 'serve');
    const serviceOf = ({ spec }) => spec.containers[0].command[2];
    expect(new Set(serving.map(serviceOf))).toEqual(new Set(SERVICE_NAMES));

    const served = serving.flatMap((pod) => {
      const name = variablesOf(pod).SOLIDO_CLASSES?.value;
      return name ? `${serviceOf(pod)} ${name}` : [];
    });
    const services = { pw: runPw.service, mlip: runPotential.service };
    const queues = execution.classes.flatMap(({ name, takes }) => takes.map((work) => `${services[work]} ${name}`));
    expect(served.sort()).toEqual(queues.sort());
  });
});

test('only the planner and the migration get the database, and only workers that submit Jobs a token', () => {
  const { pods } = render(LAB);
  const those = (has) => pods.filter(has).map(componentOf).sort();
  expect(those((pod) => variablesOf(pod).SOLIDO_DATABASE_URL)).toEqual(['migration', 'planner']);
  expect(those(({ spec }) => spec.automountServiceAccountToken !== false)).toEqual(['qe-runner-gpu']);
  expect(render({}).all('Role', 'ClusterRole', 'ServiceAccount')).toEqual([]);
});

test('external servers replace the bundled ones, and are reached by reference', () => {
  const { all, one, execution } = render(PRODUCTION);
  const from = (name: string, key: string) => ({ valueFrom: { secretKeyRef: { name, key } } });
  expect(all('StatefulSet', 'Secret', 'Service')).toEqual([]);
  expect(variablesOf(one('Deployment', 'planner').spec.template)).toMatchObject({
    SOLIDO_NATS_URL: from('nats', 'url'),
    SOLIDO_DATABASE_URL: from('records', 'url'),
    SOLIDO_FILES_URL: { value: PRODUCTION.files.external.url },
    OTEL_EXPORTER_OTLP_ENDPOINT: { value: PRODUCTION.otlpEndpoint },
  });
  const credentials = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'].map((name) => ({ name, ...from('bucket', name) }));
  const gpu = execution.classes.find(({ name }) => name === 'gpu');
  expect(gpu).toMatchObject({ image: 'vendor/qe:7.5', env: [], staging: { env: credentials } });
  expect(one('Job', 'migration').metadata.annotations['helm.sh/hook']).toBe('pre-install,pre-upgrade');
});

test('KEDA reads the consumers that the workers make, and takes GPU workers away only when all are idle', () => {
  const { one } = render(LAB);
  const [small, cuda] = ['qe-runner-small', 'mlip-cuda'].map((name) => one('ScaledObject', name).spec);
  expect(small.triggers[0].metadata).toMatchObject({
    stream: TASK_STREAM,
    consumer: consumerName({ ...runPw, resourceClass: 'small' }),
    lagThreshold: '4',
  });
  expect(cuda.triggers[0].metadata.consumer).toBe(consumerName({ ...runPotential, resourceClass: 'cuda' }));
  expect(cuda.minReplicaCount).toBe(0);
  expect(cuda.advanced.horizontalPodAutoscalerConfig.behavior.scaleDown).toEqual({ selectPolicy: 'Disabled' });

  const { spec } = one('Deployment', 'qe-runner-small');
  expect(spec.replicas).toBeUndefined();
  expect(spec.template.spec.containers[0].resources.requests.cpu).toBe(4);
});

test('the NetworkPolicies open the ways between pods that are used, and no others', () => {
  const { all, pods, execution } = render(LAB);
  const { labels } = execution.classes.find(({ name }) => name === 'gpu') as { labels: object };
  const everyone = [...pods, { metadata: { labels: { ...labels, 'app.kubernetes.io/component': 'job' } } }];
  const selects = ({ podSelector }, { metadata }) =>
    podSelector &&
    Object.entries(podSelector.matchLabels).every(([key, value]) => metadata.labels[key] === value) &&
    podSelector.matchExpressions.every(({ key, values }) => values.includes(metadata.labels[key]));
  function lets(pod, direction: 'Ingress' | 'Egress', other, port: number): boolean {
    const policies = all('NetworkPolicy').filter(
      ({ spec }) => selects(spec, pod) && spec.policyTypes.includes(direction),
    );
    const fits = ({ ports, from, to, peers = from ?? to }) =>
      ports.some((one) => one.port === port) && (peers?.some((peer) => selects(peer, other)) ?? true);
    return policies.length === 0 || policies.some(({ spec }) => spec[direction.toLowerCase()].some(fits));
  }
  function callersOf(component: string, port: number): string[] {
    const server = everyone.find((pod) => componentOf(pod) === component);
    const callers = everyone.filter((pod) => lets(pod, 'Egress', server, port) && lets(server, 'Ingress', pod, port));
    return callers.map(componentOf).sort();
  }
  const usersOf = (variable: string) => pods.filter((pod) => variablesOf(pod)[variable]).map(componentOf);

  expect(callersOf('database', 5432)).toEqual(usersOf('SOLIDO_DATABASE_URL').sort());
  expect(callersOf('nats', 4222)).toEqual(usersOf('SOLIDO_NATS_URL').sort());
  expect(callersOf('files', 8333)).toEqual([...usersOf('SOLIDO_FILES_URL'), 'job'].sort());
  expect([...callersOf('nats', 8222), ...callersOf('planner', 9464)]).toEqual([]);
});

const toZero = { autoscaling: { minReplicas: 0, maxReplicas: 2 } };
test.each([
  [{ replicas: 2 }, /'replicas' not allowed/],
  [{ workers: { gpu: {} } }, /workers.gpu belongs to no resource class. The classes are: cpu/],
  [{ workers: { cpu: toZero } }, /planning a study needs one/],
  [{ workers: { cpu: { replicas: 0 } } }, /planning a study needs one/],
  [{ workers: { cpu: { autoscaling: { minReplicas: 3, maxReplicas: 2 } } } }, /minReplicas above maxReplicas/],
  [{ services: { planner: toZero } }, /services\/planner\/autoscaling/],
  [{ execution: { classes: { big: { executor: 'slurm' } } } }, /big\/executor/],
  [{ files: { external: { url: 's3://lab' } } }, /missing property 'secret'/],
  [{ ...PRODUCTION, networkPolicy: {} }, /networkPolicy.egress/],
  [{ ...PRODUCTION, nats: { external: { secret: 'nats' } } }, /nats.external.monitoringEndpoint/],
])('values that cannot work are refused (%#)', (values, message) => expect(() => render(values)).toThrow(message));
