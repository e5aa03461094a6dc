import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { answerTo, cutoffScan, singlePoint, verified } from '../e2e/studies.ts';
import { cleanup } from '../support/cleanup.ts';
import { describeWithCluster, gpuNode, images } from '../support/cluster.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';
import { backlogOf, SCALED_OBJECTS } from './helm-backlog.ts';
import { releaseOn } from './helm-release.ts';

const SLOW = 900_000;

const onGpu = {
  executor: 'kubernetes',
  cores: 1,
  memoryGiB: 3,
  gpus: 1,
  nodeSelector: gpuNode.selector,
  tolerations: [gpuNode.toleration],
};
const classes = {
  gpu: { ...onGpu, takes: 'pw', image: images.qe },
  potentials: { ...onGpu, takes: 'mlip', image: images.mlip },
};
/** Every pod has to fit on a node with two cores. */
const frugal = { cores: 1, resources: { requests: { cpu: '10m', memory: '64Mi' } } };
const values = { pods: frugal, localWorkers: frugal, execution: { classes } };

describeWithCluster('the chart on a real cluster', (cluster) => {
  const defer = cleanup(afterAll);
  const release = releaseOn(cluster);
  beforeAll(() => release.install(values), SLOW);

  async function embedded(study: object) {
    const place = await workplace(defer);
    return verified(await place.solido('run', place.write('study.yaml', study)));
  }

  /** Runs a study whose Job has to wait until a node has the GPU label, and then has to tolerate that node's taint. */
  async function runOnGpuNode(study: object) {
    await cluster.kubectl('label', 'node', gpuNode.name, 'accelerator-');
    return cluster.withGpuTaint(async () => {
      const running = release.run(study);
      const isRefused = ({ status }) => /node affinity\/selector/.test(status.conditions?.[0]?.message ?? '');
      const waiting = until('a Job that finds no node', async () => (await release.pods('job')).find(isRefused), 240);
      const pod = await Promise.race([
        waiting,
        running.then(() => Promise.reject(new Error('No Job had to wait.'))),
      ]).finally(() => cluster.kubectl('label', 'node', gpuNode.name, `accelerator=${gpuNode.selector.accelerator}`));
      return { result: await running, main: pod.spec.initContainers.find(({ name }) => name === 'main') };
    });
  }

  test('every pod is ready, and none had to start twice', async () => {
    const { items } = await release.get('pods');
    const containers = items.flatMap(({ status }) => status.containerStatuses);
    expect(items).toHaveLength(11);
    expect(containers.filter(({ ready, restartCount }) => !ready || restartCount > 0)).toEqual([]);
  });

  test('the bundled servers listen on one port each, and turn away whoever has no password', async () => {
    for (const [server, port] of Object.entries({ nats: 4222, database: 5432, files: 8333 })) {
      const sockets = await release.kubectl('exec', `${release.name}-${server}-0`, '--', 'netstat', '-ltn');
      const open = [...sockets.matchAll(/^tcp +\d+ +\d+ (?!127\.0\.0\.1:)\S+:(\d+) /gm)].map(([, one]) => Number(one));
      expect(new Set(open)).toEqual(new Set([port]));
    }
    const without = (setting: string, ...command: string[]) => release.inClient('env', setting, 'solido', ...command);
    await expect(without('SOLIDO_NATS_URL=nats://lab-nats:4222', 'list')).rejects.toThrow(/Authorization Violation/);
    await expect(
      without('SOLIDO_DATABASE_URL=postgres://solido:wrong@lab-database/postgres', 'migrate'),
    ).rejects.toThrow(/password authentication failed/);
    await expect(release.inClient('wget', '-qO-', 'http://lab-files:8333/solido')).rejects.toThrow(/403/);
  });

  test(
    'pw.x runs in a Job that its GPU node selector placed, and gives the embedded answer',
    async () => {
      const { result, main } = await runOnGpuNode(singlePoint());
      expect(main).toMatchObject({ image: images.qe, resources: { limits: { 'nvidia.com/gpu': '1' } } });
      expect(result.cost.pwRuns).toBe(1);
      const expected = await embedded(singlePoint());
      expect(answerTo(result, 'energy_per_atom')).toBeCloseTo(answerTo(expected, 'energy_per_atom'), 5);
      await until('the Job to be deleted', async () => (await release.get('jobs')).items.length === 0);
    },
    SLOW,
  );

  test(
    'a potential takes several materials in one such Job, and gives the embedded answers',
    async () => {
      const materials = ['Si', 'Al', 'Cu', 'Ag'];
      const study = { materials, method: { engine: 'mlip', potential: 'sevennet-0' }, steps: ['single-point'] };
      const jobsMade = async () =>
        (await release.get('events', '--field-selector=involvedObject.kind=Job,reason=SuccessfulCreate')).items.length;
      const before = await jobsMade();
      const { result, main } = await runOnGpuNode(study);
      expect(main).toMatchObject({ image: images.mlip, resources: { limits: { 'nvidia.com/gpu': '1' } } });
      expect((await jobsMade()) - before).toBeLessThan(materials.length);

      const energies = ({ answers }) =>
        materials.map((name) =>
          answerTo({ answers: answers.filter((one) => one.material === name) }, 'energy_per_atom'),
        );
      expect(energies(result)).toEqual(energies(await embedded(study)).map((energy) => expect.closeTo(energy, 4)));
    },
    SLOW,
  );

  test(
    'an upgrade that adds a class and restarts the database keeps the passwords and the records',
    async () => {
      const state = async () => ({
        passwords: (await release.get('secret', 'lab-credentials')).data,
        studies: await release.inClient('solido', 'list', '--json'),
      });
      const before = await state();
      expect(before.studies).toContain('verified');
      await cluster.apply(SCALED_OBJECTS);
      await release.kubectl('delete', 'pod', 'lab-database-0', 'lab-files-0', '--wait=false');
      await release.upgrade({
        ...values,
        execution: { classes: { ...classes, small: { executor: 'local', upToCoreSeconds: 600 } } },
        workers: { small: { autoscaling: { minReplicas: 0, maxReplicas: 2 } } },
      });
      expect(await state()).toEqual(before);
    },
    SLOW,
  );

  test('through port-forwards, a command outside finds the earlier calculation and gets its files', async () => {
    const { data } = await release.get('secret', 'lab-credentials');
    const place = await workplace(defer, {
      SOLIDO_NATS_URL: `nats://${atob(data.NATS_TOKEN)}@${await release.forward(defer, 'nats', 4222)}`,
      SOLIDO_FILES_URL: `s3://solido?endpoint=http://${await release.forward(defer, 'files', 8333)}`,
      AWS_ACCESS_KEY_ID: atob(data.AWS_ACCESS_KEY_ID),
      AWS_SECRET_ACCESS_KEY: atob(data.AWS_SECRET_ACCESS_KEY),
    });
    const result = verified(await place.solido('run', place.write('study.yaml', singlePoint()), '--out', 'study'));
    expect(result.cost).toMatchObject({ pwRuns: 0, cacheHits: 1 });
    expect(place.read('study', result.answers[0].evidence[0])).toContain('JOB DONE');
  });

  test(
    'the backlog rises with no worker and returns to zero, and scaling meanwhile spreads the work and loses none',
    async () => {
      const component = 'qe-runner-small';
      const backlog = await backlogOf(release, component);
      const scale = (replicas: number) => release.kubectl('scale', `deploy/lab-${component}`, `--replicas=${replicas}`);
      await scale(0);
      await until('no worker to be left', async () => (await release.pods(component)).length === 0);
      expect(await backlog()).toBe(0);

      const cutoffs = Array.from({ length: 20 }, (_, index) => 15 + index / 2);
      const running = release.run(cutoffScan(cutoffs));
      await until('a backlog', backlog);
      await scale(2);
      await until('two workers', async () => (await release.pods(component)).length === 2);
      const workers = (await release.pods(component)).map(({ metadata }) => metadata.name);
      const doneIn = (log: string) => [...log.matchAll(/"key":"(\w+)".*"task done"/g)].map(([, key]) => key);
      for (const worker of workers)
        await until(
          `${worker} to finish a task`,
          async () => doneIn(await release.kubectl('logs', worker).catch(() => ''))[0],
          240,
        );

      const logs = workers.map((worker) => release.kubectl('logs', '--follow', worker));
      await scale(1);
      expect(await backlog()).toBeGreaterThan(1);
      expect((await running).cost.pwRuns).toBe(cutoffs.length);
      expect(await backlog()).toBe(0);

      await scale(0);
      const done = (await Promise.all(logs)).map(doneIn);
      expect(done.map((keys) => keys.length > 0)).toEqual([true, true]);
      expect([done.flat().length, new Set(done.flat()).size]).toEqual([cutoffs.length, cutoffs.length]);
    },
    SLOW,
  );
});
