import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { Defer } from '../support/cleanup.ts';
import { type Cluster, images } from '../support/cluster.ts';

const NAME = 'lab';

/** The chart as a release in a namespace that admits only pods of the "restricted" Pod Security Standard. */
export function releaseOn(cluster: Cluster) {
  const kubectl = (...args: string[]) => cluster.kubectl('--namespace', NAME, ...args);
  const helm = (...args: string[]) => cluster.helm('--namespace', NAME, ...args);
  const get = (...args: string[]) => cluster.get('--namespace', NAME, ...args);
  const selecting = (component: string) => `--selector=app.kubernetes.io/component=${component}`;
  const inClient = (...command: string[]) => kubectl('exec', `deploy/${NAME}-client`, '--', ...command);

  /** The cluster has no provisioner. */
  function volumeFor(server: string) {
    const path = join(cluster.state, 'volumes', server);
    mkdirSync(path, { recursive: true });
    chmodSync(path, 0o777);
    const claimRef = { namespace: NAME, name: `data-${NAME}-${server}-0` };
    const spec = { capacity: { storage: '1Ti' }, accessModes: ['ReadWriteOnce'], hostPath: { path }, claimRef };
    return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: server }, spec };
  }

  async function deploy(verb: 'install' | 'upgrade', values: object): Promise<void> {
    const file = join(cluster.state, 'values.yaml');
    const server = { image: images.servers };
    const ours = { image: images.solido, imagePullPolicy: 'Never', nats: server, database: server, files: server };
    writeFileSync(file, stringify({ ...ours, offline: true, ...values }));
    await helm(verb, NAME, resolve('charts/solido'), '--values', file, '--wait', '--timeout=8m').catch(
      async (error) => {
        const logs = await kubectl('logs', '--selector=app.kubernetes.io/name', '--prefix', '--tail=5').catch(String);
        throw new Error(`${error.message}\n${await kubectl('get', 'pods')}\n${logs}`);
      },
    );
  }

  return {
    name: NAME,
    kubectl,
    get,
    inClient,
    async install(values: object): Promise<void> {
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAME, labels } };
      await cluster.apply(namespace, ...['nats', 'database', 'files'].map(volumeFor));
      await deploy('install', values);
    },
    upgrade: (values: object) => deploy('upgrade', values),
    pods: async (component: string) => (await get('pods', selecting(component))).items,
    /** Gives the loopback HOST:PORT that leads to a server. */
    async forward(defer: Defer, server: string, port: number): Promise<string> {
      const command = ['kubectl', '--namespace', NAME, 'port-forward', `service/${NAME}-${server}`, `:${port}`];
      const child = spawn('scripts/cluster', ['run', cluster.state, ...command], {
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      defer(() => child.kill());
      const [announcement] = await once(child.stdout, 'data');
      return /127\.0\.0\.1:\d+/.exec(announcement)![0];
    },
    /** As docs/kubernetes.md tells a user to. Gives the result, which has to be verified. */
    async run(study: object) {
      const script = 'printf %s "$1" >"$0" && solido run "$0" --json';
      return JSON.parse(await inClient('sh', '-c', script, `${crypto.randomUUID()}.yaml`, stringify(study)));
    },
  };
}
