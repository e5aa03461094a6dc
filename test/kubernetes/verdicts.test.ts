import { afterEach, expect, jest, test } from '@jest/globals';
import { jobManifest } from '#lib/execution/kubernetes/manifest.ts';
import { couldHold } from '#lib/execution/kubernetes/placement.ts';
import { stateOf } from '#lib/execution/kubernetes/pod-state.ts';
import { KubernetesClass } from '#lib/execution/kubernetes/schema.ts';
import { openBucket } from '#lib/store/bucket.ts';
import { cleanup } from '../support/cleanup.ts';

const defer = cleanup(afterEach);
const resources = { cores: 1, memoryGiB: 1, gpus: 1, seconds: 600 };
const job = { key: 'a'.repeat(64), attempt: 1, inputs: {}, commands: [], env: {}, outputs: [], resources };
const basics = { executor: 'kubernetes', cores: 1, memoryGiB: 1, image: 'qe', staging: { image: 'solido' } };
const podClass = () => ({ ...KubernetesClass.parse(basics), name: 'pods' });

function setVariable(name: string, value: string): void {
  const replaced = jest.replaceProperty(process, 'env', { ...process.env, [name]: value });
  defer(() => replaced.restore());
}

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
])('waiting can help (%s): taints %j, tolerations %j, %d GiB of scratch', (helps, taints, tolerations, scratchGiB) => {
  const allocatable = { cpu: '8', memory: '8Gi', 'nvidia.com/gpu': '1', 'ephemeral-storage': '10Gi' };
  expect(couldHold({ spec: { taints }, status: { allocatable } }, resources, scratchGiB, tolerations)).toBe(helps);
});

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
