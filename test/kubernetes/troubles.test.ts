// Troubles that the test cluster cannot be made to have quickly, with a stand-in for the API server.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, jest, test } from '@jest/globals';
import { readConfig } from '#lib/config.ts';
import { connectApi } from '#lib/execution/kubernetes/api.ts';
import { kubernetesExecutor } from '#lib/execution/kubernetes/executor.ts';
import { jobManifest } from '#lib/execution/kubernetes/manifest.ts';
import { waitsForBusyNode } from '#lib/execution/kubernetes/placement.ts';
import { stateOf } from '#lib/execution/kubernetes/pod-state.ts';
import { KubernetesClass } from '#lib/execution/kubernetes/schema.ts';
import { openBucket } from '#lib/store/bucket.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';

const defer = cleanup(afterEach);
const resources = { cores: 1, memoryGiB: 1, gpus: 1, seconds: 600 };
const job = { key: 'a'.repeat(64), attempt: 1, inputs: {}, commands: [], env: {}, outputs: [], resources };
const basics = { executor: 'kubernetes', cores: 1, memoryGiB: 1, image: 'qe', staging: { image: 'solido' } };
const podClass = (settings = {}) => ({ ...KubernetesClass.parse({ ...basics, ...settings }), name: 'pods' });

function setVariable(name: string, value: string): void {
  const replaced = jest.replaceProperty(process, 'env', { ...process.env, [name]: value });
  defer(() => replaced.restore());
}

/** `answer` gives a status and a body, or nothing to keep silent. */
async function apiServer(answer): Promise<void> {
  const server = createServer((request, response) => {
    const [status, body] = answer(request) ?? [];
    if (status) response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  defer(() => server.close().closeAllConnections());
  const cluster = { server: `http://127.0.0.1:${server.address().port}`, 'insecure-skip-tls-verify': true };
  const kubeconfig = {
    clusters: [{ name: 'one', cluster }],
    users: [{ name: 'one', user: { token: 'sesame' } }],
    contexts: [{ name: 'one', context: { cluster: 'one', user: 'one' } }],
    'current-context': 'one',
  };
  const path = join(temporaryFolder(defer), 'kubeconfig');
  writeFileSync(path, JSON.stringify(kubeconfig));
  setVariable('KUBECONFIG', path);
}

test('a refused watch fails a task only once patience has run out, and leaves its Job', async () => {
  const methods = new Set();
  await apiServer(({ method }) => {
    methods.add(method);
    return method === 'GET' ? [401, { message: 'Unauthorized' }] : [201, { metadata: { name: 'job', uid: '1' } }];
  });
  const data = temporaryFolder(defer);
  const config = readConfig({}, { SOLIDO_DATA: data });
  const executor = kubernetesExecutor(podClass({ patienceSeconds: 0.1 }), config, folderStore(data));
  defer(executor.close);
  const onStatus = jest.fn();
  await expect(executor.run(job, { signal: new AbortController().signal, onStatus })).rejects.toThrow(
    /watch: HTTP 401 \(refused/,
  );
  expect(onStatus).toHaveBeenCalledWith(expect.stringMatching(/^waiting: .*HTTP 401/));
  expect(methods).toEqual(new Set(['GET', 'POST']));
});

test('a typed request bears the token, and times out when the server keeps silent', async () => {
  const expiry = new AbortController();
  const timeout = jest.spyOn(AbortSignal, 'timeout').mockReturnValue(expiry.signal);
  defer(() => timeout.mockRestore());
  await apiServer(({ headers }) => expiry.abort(new Error(`Too late for ${headers.authorization}`)));
  await expect(connectApi().core.listNode()).rejects.toThrow('Too late for Bearer sesame');
  expect(timeout).toHaveBeenCalledWith(90_000);
});

const taint = { key: 'team', value: 'other', effect: 'NoSchedule' };
test.each([
  [true, [], [], 10],
  [false, [], [], 11],
  [false, [taint], [], 1],
  [false, [taint], [{ ...taint, value: 'ours' }], 1],
  [false, [taint], [{ ...taint, effect: 'NoExecute' }], 1],
  [true, [taint], [taint], 1],
  [true, [taint], [{ operator: 'Exists' }], 1],
  [true, [{ ...taint, effect: 'PreferNoSchedule' }], [], 1],
  [true, [{ ...taint, key: 'node.kubernetes.io/not-ready' }], [], 1],
])(
  'waiting can help (%s): taints %j, tolerations %j, %d GiB of scratch',
  async (helps, taints, tolerations, scratchGiB) => {
    const allocatable = { cpu: '8', memory: '8Gi', 'nvidia.com/gpu': '1', 'ephemeral-storage': '10Gi' };
    await apiServer(() => [200, { items: [{ spec: { taints }, status: { allocatable } }] }]);
    const [reasons, pod] = ['3 Insufficient nvidia.com/gpu', { spec: { tolerations } }];
    expect(await waitsForBusyNode(connectApi(), reasons, pod, podClass({ scratchGiB }), resources)).toBe(helps);
  },
);

test.each([
  [0, 'staging'],
  [137, 'deadline'],
])("at the pod's deadline, a main container that ended with %d means %s", (exitCode, kind) => {
  const initContainerStatuses = [{ name: 'main', state: { terminated: { exitCode } } }];
  const status = { phase: 'Failed', reason: 'DeadlineExceeded', initContainerStatuses };
  expect(stateOf({}, { status }, resources)).toMatchObject({ is: 'failed', kind });
});

test.each(['user:hush', 'hush'])('the credentials %s in a URL reach no Job', async (credentials) => {
  const url = `http://${credentials}@127.0.0.1:4318`;
  const filesUrl = `s3://solido?endpoint=${url}`;
  await expect(openBucket(filesUrl, {})).rejects.toThrow('holds credentials');
  setVariable('OTEL_EXPORTER_OTLP_ENDPOINT', url);
  const manifestWith = (filesUrl: string) => JSON.stringify(jobManifest(job, 'order', podClass(), { filesUrl }));
  expect(manifestWith(filesUrl)).not.toContain('hush');
  expect(manifestWith('s3://solido/lab@home')).toContain('s3://solido/lab@home');
});
