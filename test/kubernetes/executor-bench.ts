import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { readConfig } from '#lib/config.ts';
import { parseExecution } from '#lib/execution/classes.ts';
import { openExecutor } from '#lib/execution/open.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { type Defer, temporaryFolder } from '../support/cleanup.ts';
import { type Cluster, images } from '../support/cluster.ts';
import { until } from '../support/waiting.ts';

export const NAMESPACE = 'jobs';

/** An account with just the rights that the manual lists. */
export async function runnerKubeconfig(cluster: Cluster): Promise<string> {
  const metadata = { name: 'runner', namespace: NAMESPACE };
  const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata };
  const rule = (group: string, resource: string, ...verbs: string[]) => ({
    apiGroups: [group],
    resources: [resource],
    verbs,
  });
  const binding = (kind: string) => ({
    ...rbac,
    kind: `${kind}Binding`,
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: 'runner' },
    subjects: [{ kind: 'ServiceAccount', ...metadata }],
  });
  const rules = [
    rule('batch', 'jobs', 'create', 'get', 'list', 'watch', 'delete'),
    rule('', 'pods', 'list', 'watch'),
    rule('', 'pods/log', 'get'),
    rule('', 'events', 'list'),
  ];
  await cluster.apply(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { ...rbac, kind: 'Role', rules },
    { ...rbac, kind: 'ClusterRole', rules: [rule('', 'nodes', 'list')] },
    binding('Role'),
    binding('ClusterRole'),
  );
  const config = parse(readFileSync(cluster.kubeconfig, 'utf8'));
  config.users[0].user = { token: (await cluster.kubectl('create', 'token', 'runner', '-n', NAMESPACE)).trim() };
  config.contexts[0].context.namespace = NAMESPACE;
  const path = join(cluster.state, 'runner.kubeconfig');
  writeFileSync(path, stringify(config));
  return path;
}

/** A class whose pods, which are not root as the tests are, share the file store in `data`. */
export function podClass(data: string, { staging = {}, ...settings } = {}) {
  const shards = Array.from({ length: 256 }, (_, index) => join('files', index.toString(16).padStart(2, '0')));
  for (const folder of ['.', 'files', ...shards]) {
    mkdirSync(join(data, folder), { recursive: true });
    chmodSync(join(data, folder), 0o777);
  }
  return {
    executor: 'kubernetes',
    cores: 1,
    memoryGiB: 1,
    image: images.base,
    imagePullPolicy: 'Never',
    patienceSeconds: 0,
    volumes: [{ name: 'store', hostPath: { path: data } }],
    staging: {
      image: images.solido,
      command: ['node', '/opt/solido/lib/execution/kubernetes/stage.ts'],
      volumeMounts: [{ name: 'store', mountPath: data }],
      ...staging,
    },
    ...settings,
  };
}

/** Runs shell scripts as jobs, through the executor alone. */
export function bench(cluster: Cluster, defer: Defer, settings = {}, data = temporaryFolder(defer)) {
  const files = folderStore(data);
  const { classes } = parseExecution({ classes: { pods: podClass(data, settings) } }, 'the test');
  const executor = openExecutor(classes[0], { config: readConfig({}, { SOLIDO_DATA: data }), files });
  defer(executor.close);

  function start(script: string, { key = randomBytes(32).toString('hex'), inputs = {}, ranks = 1, ...resources } = {}) {
    const stop = new AbortController();
    const seen = { lines: [] as string[], statuses: [] as string[], adopted: false };
    const job = {
      key,
      attempt: 1,
      inputs,
      commands: [{ argv: ['sh', '-c', script], log: 'job.out', ranks }],
      env: {},
      outputs: ['*.out'],
      // A sliver of a core each, so that the node takes several at once.
      resources: { cores: 0.1, memoryGiB: 0.125, gpus: 0, seconds: 600, ...resources },
    };
    const watcher = {
      signal: stop.signal,
      onLine: (line: string) => seen.lines.push(line),
      onStatus: (status: string) => seen.statuses.push(status),
      onAdopt: () => Object.assign(seen, { adopted: true }),
    };
    let outcome: unknown;
    const ended = executor
      .run(job, watcher)
      .catch((error) => error)
      .then((value) => (outcome = value));
    const name = `solido-${key.slice(0, 32)}-1`;
    const sees = (what: string, look: () => unknown) =>
      until(what, () => look() || (outcome && Promise.reject(outcome)), 200);
    const pod = async () => (await cluster.get('pods', '-n', NAMESPACE, '-l', `job-name=${name}`)).items[0];
    return {
      key,
      name,
      seen,
      stop,
      ended,
      pod,
      prints: (line: string) => sees(`the job to print ${line}`, () => seen.lines.includes(line)),
      says: (status: RegExp) => sees(`the status ${status}`, () => seen.statuses.some((one) => status.test(one))),
      exists: async () => Boolean(await cluster.kubectl('get', 'job', name, '-n', NAMESPACE, '--ignore-not-found')),
      /** Ends a `WAIT` in the script. */
      letGo: () => cluster.kubectl('exec', '-n', NAMESPACE, `job/${name}`, '-c', 'main', '--', 'touch', 'go'),
    };
  }
  return { data, files, start, close: executor.close };
}

export const WAIT = 'until rm go 2>/dev/null; do sleep 0.2; done';

/** A TCP relay before the real API server, with a kubeconfig that leads through it. */
export async function relay(kubeconfig: string, defer: Defer) {
  const config = parse(readFileSync(kubeconfig, 'utf8'));
  const target = new URL(config.clusters[0].cluster.server);
  const sockets = new Set<Socket>();
  let isOpen = true;
  const server = createServer((client) => {
    if (!isOpen) return client.destroy();
    const upstream = connect(Number(target.port), target.hostname);
    for (const [one, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(one);
      one
        .on('error', () => {})
        .on('close', () => other.end())
        .pipe(other);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  function cut() {
    isOpen = false;
    for (const socket of sockets) socket.destroy();
  }
  defer(() => server.close(cut()));

  config.clusters[0].cluster.server = `https://127.0.0.1:${server.address().port}`;
  const path = join(temporaryFolder(defer), 'kubeconfig');
  writeFileSync(path, stringify(config));
  return { kubeconfig: path, cut, mend: () => (isOpen = true) };
}
