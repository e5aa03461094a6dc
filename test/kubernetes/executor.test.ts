import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Interruption, Shutdown } from '#lib/errors.ts';
import { log } from '#lib/telemetry/log.ts';
import { cleanup } from '../support/cleanup.ts';
import { describeWithCluster, gpuNode, images } from '../support/cluster.ts';
import { until } from '../support/waiting.ts';
import { bench, NAMESPACE, relay, runnerKubeconfig, WAIT } from './executor-bench.ts';
import { studyTests } from './executor-studies.ts';

describeWithCluster('the Kubernetes executor', (cluster) => {
  const defer = cleanup(afterAll);
  const pods = (settings = {}, data?: string) => bench(cluster, defer, settings, data);
  const kubectl = (...args: string[]) => cluster.kubectl('-n', NAMESPACE, ...args);
  let kubeconfig: string;
  beforeAll(async () => {
    kubeconfig = await runnerKubeconfig(cluster);
    process.env.KUBECONFIG = kubeconfig;
  });

  async function expectFailure(job, kind: string, words: RegExp): Promise<void> {
    const failure = await job.ended;
    expect(failure.message).toMatch(words);
    expect(failure.message).toMatch(new RegExp(`\\(${kind}, in the resource class pods\\)\\. .+, then resume`));
    expect(await job.exists()).toBe(false);
  }

  describe('jobs', () => {
    test.concurrent('files go in and out of a pod that is not root, even when its command fails', async () => {
      const { start, files } = pods({ queue: 'dft', env: [{ name: 'WORD', value: 'given' }] });
      const inputs = { 'deep/in.txt': await files.put('staged') };
      const job = start(`cat deep/in.txt >copy.out; id -u; echo $WORD '$(WORD) $$'; exit 3`, { inputs });
      const result = await job.ended;
      expect(result).toMatchObject({ exitCode: 3, outputs: { 'copy.out': inputs['deep/in.txt'] } });
      expect(job.seen.lines).toEqual(['10001', 'given $(WORD) $$']);
      const { metadata } = await cluster.get('job', job.name, '-n', NAMESPACE);
      expect(metadata.labels['kueue.x-k8s.io/queue-name']).toBe('dft');

      await result.release();
      await until('the pod to go', async () => !(await job.pod()));
    });

    test.concurrent('pw.x starts on two ranks within the default security context', async () => {
      const job = pods({ image: images.qe }).start('exec pw.x', { ranks: 2, memoryGiB: 0.5 });
      await job.ended;
      expect(job.seen.lines.join('\n')).toMatch(/Number of MPI processes:\s+2/);
    });

    test.concurrent('by default a pod meets the restricted Pod Security Standard', async () => {
      const job = pods({
        volumes: [],
        staging: { volumeMounts: [] },
        nodeSelector: { nowhere: 'yes' },
        patienceSeconds: 600,
      }).start('true');
      const { spec } = await until('the pod', job.pod);
      job.stop.abort();
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      await cluster.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'strict', labels } });
      await until('its account', () => cluster.get('serviceaccount', 'default', '-n', 'strict').catch(() => ''));
      const copy = (name: string, changes = {}) =>
        cluster.apply({
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: { name, namespace: 'strict' },
          spec: { ...spec, ...changes },
        });
      await expect(copy('lax', { securityContext: {} })).rejects.toThrow(/violates PodSecurity/);
      await expect(copy('as-it-is')).resolves.toMatch(/created/);
    });

    test.concurrent('a runner that stops leaves its Job, and its successor adopts it', async () => {
      const first = pods();
      const left = first.start(`echo begun; ${WAIT}; echo ended`);
      await left.prints('begun');
      left.stop.abort(new Shutdown('Stopping.'));
      expect(await left.ended).toBeInstanceOf(Shutdown);

      const adopted = pods({}, first.data).start('echo a second time', { key: left.key });
      await adopted.prints('begun');
      await adopted.letGo();
      expect((await adopted.ended).exitCode).toBe(0);
      expect(adopted.seen).toMatchObject({ adopted: true, lines: ['begun', 'ended'] });
      // The result is not safe until it is released.
      expect((await first.start('exit 1', { key: left.key }).ended).exitCode).toBe(0);
    });

    test.concurrent('a pod waits for a busy GPU, and gets it when the task that has it is cancelled', async () => {
      const { start } = pods({ nodeSelector: gpuNode.selector });
      const holder = start(`echo begun; ${WAIT}`, { gpus: 1 });
      await holder.prints('begun');
      const waiter = start('true', { gpus: 1 });
      await waiter.says(/waiting for a busy node.*Insufficient nvidia.com\/gpu/);
      holder.stop.abort(new Interruption('Cancelled.'));
      expect((await holder.ended).message).toBe('Cancelled.');
      expect(await holder.exists()).toBe(false);
      expect((await waiter.ended).exitCode).toBe(0);
    });

    test.concurrent('out of memory', async () => {
      const job = pods().start('head -c 1000000000 /dev/zero | tail -n 1', { memoryGiB: 1 / 32 });
      await expectFailure(job, 'out-of-memory', /OOMKilled.*Raise memoryGiB/);
    });

    test.concurrent('eviction', async () => {
      const job = pods().start(`echo begun; ${WAIT}`);
      await job.prints('begun');
      const { name } = (await job.pod()).metadata;
      const eviction = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } });
      const path = `/api/v1/namespaces/${NAMESPACE}/pods/${name}/eviction`;
      await cluster.inside('sh', '-c', 'echo "$1" | kubectl create --raw "$2" -f -', 'sh', eviction, path);
      await expectFailure(job, 'evicted', /Eviction API/);
    });

    test.concurrent('a Job that somebody deletes', async () => {
      const job = pods({ nodeSelector: { nowhere: 'yes' }, patienceSeconds: 600 }).start('true');
      await job.says(/No node/);
      await kubectl('delete', 'job', job.name);
      await expectFailure(job, 'lost', /was deleted/);
    });

    test.concurrent.each([
      ['deadline', { staging: { minutes: 0 } }, { seconds: 5 }, /time limit.*Raise timeLimitMinutes/],
      [
        'image-pull',
        { image: 'localhost/missing:dev', imagePullPolicy: 'IfNotPresent' },
        {},
        /localhost\/missing:dev cannot be pulled/,
      ],
      ['unschedulable', { nodeSelector: { accelerator: 'none' } }, {}, /didn't match Pod's node affinity\/selector/],
      ['unschedulable', {}, { gpus: 2 }, /Insufficient nvidia.com\/gpu/],
      ['refused', { tolerations: [{ kye: 'a', operator: 'Exists' }] }, {}, /unknown field.*kye/],
      ['refused', { serviceAccount: 'nobody' }, {}, /serviceaccount "nobody" not found/],
      ['refused', { namespace: 'default' }, {}, /forbidden/],
      ['staging', { staging: { volumeMounts: [] } }, {}, /stage-in failed: The stored file \S+ is missing/],
    ])('%s: %j %j', async (kind, settings, resources, words) => {
      await expectFailure(pods(settings).start(WAIT, resources), kind, words);
    });

    test.concurrent('a full scratch disk', async () => {
      const job = pods({ scratchGiB: 1 / 1024 }).start(`head -c 4000000 /dev/zero >large; ${WAIT}`);
      await expectFailure(job, 'disk-full', /Raise scratchGiB/);
    });
  });

  describe('studies', () => studyTests(cluster, defer, () => kubeconfig));

  test('the watch and the log survive a dropped connection, and then a history that is gone', async () => {
    const link = await relay(kubeconfig, defer);
    process.env.KUBECONFIG = link.kubeconfig;
    const noted = jest.spyOn(log, 'info');
    const expiries = () => noted.mock.calls.filter(([fields]) => fields.code === 410);
    const job = pods().start(`echo 1; echo 2; ${WAIT}; echo 3; ${WAIT}; echo 4`);
    await job.prints('2');
    link.cut();
    await job.letGo();
    link.mend();
    await job.prints('3');
    expect(expiries()).toEqual([]);

    link.cut();
    await job.letGo();
    await kubectl('wait', '--for=condition=Complete', `job/${job.name}`, '--timeout=200s');
    // An API server remembers no change from before its start. This is the test cluster's, in its own PID namespace.
    const restart = `pid=$(pgrep -x kube-apiserver); mapfile -d '' words </proc/$pid/cmdline; cd /proc/$pid/cwd
      kill -KILL $pid; while kill -0 $pid; do sleep 0.1; done; setsid "\${words[@]}" &>>kube-apiserver.log &`;
    await cluster.inside('bash', '-c', restart);
    await until('the API server', () => cluster.kubectl('get', '--raw', '/readyz').catch(() => ''));
    link.mend();
    expect((await job.ended).exitCode).toBe(0);
    expect(expiries()).not.toEqual([]);
    // The last line may come too late to be waited for, but none comes twice.
    expect(job.seen.lines.join('')).toMatch(/^1234?$/);
  });
});
