import { once } from 'node:events';
import { realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { siliconPoscar, singlePoint, TINY, verified } from '../e2e/studies.ts';
import type { Defer } from '../support/cleanup.ts';
import { type Cluster, gpuNode, images } from '../support/cluster.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';
import { NAMESPACE, podClass } from './executor-bench.ts';

/** Prints each batch of spans that it is sent, on the node, where Jobs can reach it. */
const COLLECTOR = `require('http').createServer((request, response) =>
  request.on('end', () => response.end(console.log())).pipe(process.stdout, { end: false })).listen(4318)`;

/** Whole studies, by the real command, with pw.x in Jobs. */
export function studyTests(cluster: Cluster, defer: Defer, kubeconfig: () => string): void {
  const jobsOf = async (name: string) =>
    (await cluster.get('jobs', '-n', NAMESPACE, '-l', `solido.dev/class=${name}`)).items;

  async function collector() {
    const container = {
      name: 'main',
      image: images.solido,
      imagePullPolicy: 'Never',
      command: ['node', '-e', COLLECTOR],
    };
    const spec = { containers: [{ ...container, readinessProbe: { tcpSocket: { port: 4318 }, periodSeconds: 1 } }] };
    await cluster.apply({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'collector' }, spec });
    await cluster.kubectl('wait', '--for=condition=Ready', 'pod/collector', '--timeout=200s');
    return `http://${(await cluster.get('pod', 'collector')).status.podIP}:4318`;
  }
  const spansIn = (batches: string[]) =>
    batches
      .flatMap((batch) => JSON.parse(batch).resourceSpans)
      .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));

  test('a large calculation goes to a GPU node, outlives its runner, and gives the embedded answer in one trace', async () => {
    const [embedded, place] = [await workplace(defer), await workplace(defer)];
    const steps = [
      { id: 'small', recipe: 'single-point' },
      { id: 'large', recipe: 'single-point', method: { ecutwfc: 30 } },
    ];
    const study = { ...singlePoint(), method: TINY, steps };
    const expecting = embedded.solido('run', embedded.write('study.yaml', study), '--cores', '1');

    const sent: string[] = [];
    const gpu = podClass(place.data, {
      image: images.qe,
      gpus: 1,
      nodeSelector: gpuNode.selector,
      tolerations: [gpuNode.toleration],
      staging: { env: [{ name: 'OTEL_EXPORTER_OTLP_ENDPOINT', value: await collector() }] },
    });
    const classes = { small: { executor: 'local', upToCoreSeconds: SMALL }, gpu };
    Object.assign(place.env, {
      KUBECONFIG: kubeconfig(),
      SOLIDO_EXECUTION: place.write('execution.yaml', { classes }),
      OTEL_EXPORTER_OTLP_ENDPOINT: await localCollector(defer, sent),
      OTEL_BSP_SCHEDULE_DELAY: '50',
    });

    const { result, job } = await cluster.withGpuTaint(async () => {
      const killed = place.start('run', place.write('study.yaml', study), '--out', 'out', '--cores', '1');
      const id = await killed.studyId();
      const job = await until('a Job', async () => (await jobsOf('gpu'))[0]);
      await until("the trace's first spans", () => sent.length > 0);
      killed.kill('SIGKILL');
      await killed.ended;
      return { job, result: verified(await place.solido('resume', id)) };
    });

    const energies = ({ answers }) =>
      answers.filter(({ quantity }) => quantity === 'energy_per_atom').map(({ value }) => value);
    expect(energies(result)).toEqual(energies(verified(await expecting)).map((value) => expect.closeTo(value, 6)));
    expect(energies(result)).toHaveLength(2);
    expect(new Set(place.pw.calculations()).size).toBe(1);
    expect(await jobsOf('gpu')).toEqual([]);
    const { nodeSelector, initContainers } = job.spec.template.spec;
    expect([nodeSelector, initContainers[1].resources.limits['nvidia.com/gpu']]).toEqual([gpuNode.selector, '1']);

    // One Job ran, so there is one pair of spans, in the trace of the command that submitted it.
    const staged = spansIn((await cluster.kubectl('logs', 'collector')).trim().split('\n'));
    const { traceId } = spansIn(sent)[0];
    expect(staged).toMatchObject([
      { name: 'stage in', traceId },
      { name: 'stage out', traceId },
    ]);
  });

  test('a failure of the cluster is not cached, and a job that was given too little memory gets more', async () => {
    const place = await workplace(defer, { KUBECONFIG: kubeconfig(), SOLIDO_EXECUTION: 'execution.yaml' });
    const materials = [{ file: place.write('pushed.vasp', siliconPoscar(0.255)) }];
    const steps = [{ recipe: 'relax', options: { cell: false } }];
    const study = place.write('study.yaml', { materials, method: { ...TINY, preRelax: false }, steps });
    const runWith = (settings: object, out: string) => {
      place.write('execution.yaml', { qeVersion: '7.5', classes: { wide: podClass(place.data, settings) } });
      return place.solido('run', study, '--out', out);
    };
    const { code, json } = await runWith({ image: 'localhost/missing:dev' }, 'failed');
    expect(json.reason).toMatch(/image-pull, in the resource class wide.*Correct the image/);
    expect(code).toBe(1);

    // This pw.x first takes more than the 0.75 GiB that the runner expects of it.
    const real = join(realpathSync(join(place.pw.bin, 'real')), 'pw.x');
    const greedy = join(place.data, 'pw.x');
    writeFileSync(greedy, `#!/bin/sh\ndd if=/dev/zero of=/dev/null bs=800M count=1 && exec '${real}' "$@"`, {
      mode: 0o755,
    });
    const volumeMounts = [{ name: 'store', subPath: 'pw.x', mountPath: '/usr/local/bin/pw.x' }];
    const { cost } = verified(await runWith({ volumeMounts, memoryGiB: 1.25 }, 'out'));
    expect(cost).toMatchObject({ pwRuns: 1, cacheHits: 0 });
    expect(cost.cpuSeconds).toBeGreaterThan(0.1);
    expect(place.pw.starts()).toEqual([]);
    // The geometry can have come only from the pod's log.
    const checkpoint = JSON.parse(place.read('data/checkpoints', place.entries('checkpoints')[0]));
    expect(checkpoint).toMatchObject({ attempt: 2, parts: 1 });
    expect(checkpoint.structure).not.toEqual(checkpoint.origin.structure);
  });
}

/** Between the estimates of the two calculations. */
const SMALL = 2;

async function localCollector(defer: Defer, batches: string[]): Promise<string> {
  const server = createServer(async (request, response) => {
    batches.push(await text(request).catch(() => '{"resourceSpans":[]}'));
    response.end('{}');
  }).listen(0, '127.0.0.1');
  defer(() => server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
