import { afterEach, expect, test } from '@jest/globals';
import { singlePoint, verified } from '../e2e/studies.ts';
import { cleanup } from '../support/cleanup.ts';
import { serveIn } from '../support/deployments.ts';
import { natsServer } from '../support/nats.ts';
import { freePorts, LOOPBACK } from '../support/ports.ts';
import { untilGone } from '../support/processes.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';

const defer = cleanup(afterEach);

async function monitor() {
  const address = `${LOOPBACK}:${(await freePorts(1))[0]}`;
  const get = (path: string) =>
    fetch(`http://${address}${path}`).then(
      async (reply) => `${reply.status} ${await reply.text()}`,
      () => '',
    );
  return {
    address,
    get,
    says: (path: string, text: string) => until(`${path} to say ${text}`, async () => (await get(path)).includes(text)),
    /** The value of the series whose line holds all these parts. */
    async value(...parts: string[]) {
      const lines = (await get('/metrics')).split('\n').filter((line) => parts.every((part) => line.includes(part)));
      return lines.length === 1 ? Number(lines[0].split(' ').at(-1)) : undefined;
    },
  };
}

test('"solido serve" has one monitor for all its services, whose backlog rises and returns to zero', async () => {
  const { address, get, value } = await monitor();
  const place = await workplace(defer, { SOLIDO_MONITOR: address });
  await serveIn(place, '--cores', '1');
  expect([await get('/healthz'), await get('/readyz')]).toEqual(['200 alive\n', '200 ready\n']);
  const backlog = (state: string) => value('solido_queue_backlog{', '"qe-runner.run"', '"cpu"', `"${state}"`);

  place.pw.holdAfter(0);
  const steps = [10, 11].map((cutoff) => ({ recipe: 'single-point', method: singlePoint(cutoff).method }));
  const command = place.start('run', place.write('study.yaml', { materials: ['Si'], steps }), '--json');
  await until('a backlog', async () => (await backlog('waiting')) === 1 && (await backlog('running')) === 1);
  place.pw.release();
  const { cost } = verified(await command.ended);
  await place.solido('status', 'unknown');

  expect([await backlog('waiting'), await backlog('running')]).toEqual([0, 0]);
  expect(await value('solido_task_duration_seconds_count{', '"qe-runner.run"', '"done"')).toBe(2);
  expect(await value('solido_core_seconds_total{', 'tenant="local"')).toBeCloseTo(cost.cpuSeconds, 1);
  expect(await value('solido_task_failures_total{', '"planner.show"', 'kind="rejection"')).toBe(1);
});

test('a service waits for NATS, and on SIGTERM hands back a long calculation but finishes a short one', async () => {
  const [nats, { address, get, says }] = [await natsServer(defer), await monitor()];
  const place = await workplace(defer, { SOLIDO_NATS_URL: nats.url });
  function startRunner(drainSeconds: number) {
    Object.assign(place.env, { SOLIDO_MONITOR: address, SOLIDO_DRAIN_SECONDS: String(drainSeconds) });
    return place.start('serve', 'qe-runner', '--cores', '1');
  }
  await nats.stop();
  place.start('serve', 'planner', 'geometry', 'mlip', 'dft-input', 'analyzer', 'report');
  const hasty = startRunner(1);
  await says('/readyz', 'NATS at');
  expect([await get('/healthz'), await get('/readyz')]).toEqual(['200 alive\n', expect.stringMatching(/^503 /)]);
  await nats.start();
  await says('/readyz', '200');

  place.pw.holdAfter(0);
  const command = place.start('run', place.write('study.yaml', singlePoint(10)), '--json');
  const first = await place.pw.untilHeld();
  hasty.kill('SIGTERM');
  expect((await hasty.ended).code).toBe(0);
  await untilGone([first]);

  place.pw.holdAfter(0);
  const patient = startRunner(600);
  await place.pw.untilHeld();
  patient.kill('SIGTERM');
  await says('/readyz', '503 It is stopping.');
  place.pw.release();
  expect((await patient.ended).code).toBe(0);
  verified(await command.ended);
  expect(place.pw.calculations()).toHaveLength(1);
});
