import { execFile, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, test } from '@jest/globals';

const script = resolve('scripts/cluster');

/** scripts/cluster.d/images.sh says what each holds. Every container also sees SOLIDO_HOME/engines, read-only. */
export const images = {
  base: 'localhost/base:dev',
  mlip: 'localhost/mlip:dev',
  qe: 'localhost/qe:dev',
  servers: 'localhost/servers:dev',
  solido: 'localhost/solido:dev',
};

/** The one node. It counts one `nvidia.com/gpu`, and has no taint until a test calls `withGpuTaint`. */
export const gpuNode = {
  name: 'node1',
  selector: { accelerator: 'fake-gpu' },
  toleration: { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' },
};

async function call(args: string[], input?: string): Promise<string> {
  const running = promisify(execFile)(script, args, { maxBuffer: 2 ** 26 });
  running.child.stdin?.end(input);
  return (await running).stdout;
}

function clusterIn(state: string) {
  const run = (command: string[], input?: string) => call(['run', state, ...command], input);
  const kubectl = (...args: string[]) => run(['kubectl', ...args]);
  return {
    /** Deleted with the cluster, and so a good place for hostPath volumes. */
    state,
    /** An administrator's, which works from the test's own process. */
    kubeconfig: join(state, 'kubeconfig'),
    kubectl,
    helm: (...args: string[]) => run(['helm', ...args]),
    get: async (...args: string[]) => JSON.parse(await kubectl('get', ...args, '--output=json')),
    apply: (...items: object[]) =>
      run(['kubectl', 'apply', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
    /** Runs a command on the node, from where the addresses of pods and services can be reached. */
    inside: (...command: string[]) => call(['inside', state, ...command]),
    /** Meanwhile, only pods with `gpuNode.toleration` are scheduled. */
    async withGpuTaint<T>(work: () => Promise<T>): Promise<T> {
      await kubectl('taint', 'node', gpuNode.name, 'nvidia.com/gpu=present:NoSchedule');
      return work().finally(() => kubectl('taint', 'node', gpuNode.name, 'nvidia.com/gpu-'));
    },
  };
}

export type Cluster = ReturnType<typeof clusterIn>;

/** Tests that share one real cluster. Where none can run they are skipped, except in CI, where they fail. */
export function describeWithCluster(name: string, tests: (cluster: Cluster) => void): void {
  const check = spawnSync(script, ['check'], { encoding: 'utf8' });
  describe(name, () => {
    if (check.status !== 0 && process.env.CI !== 'true') {
      test.skip(`skipped: ${check.stderr.replace('error: ', '').trim()}`, () => {});
      return;
    }
    const state = join(tmpdir(), `solido-cluster-${crypto.randomUUID().slice(0, 8)}`);
    beforeAll(() => call(['up', state, String(process.pid)]), 600_000);
    tests(clusterIn(state));
    afterAll(() => call(['down', state]));
  });
}
