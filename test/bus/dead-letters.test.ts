import { afterEach, expect, jest, test } from '@jest/globals';
import { MOST_WORKERS_LOST } from '#lib/bus/nats-delivery.ts';
import { openTaskStream } from '#lib/bus/nats-link.ts';
import { consumerName, subjects, TASK_STREAM } from '#lib/bus/nats-subjects.ts';
import { Shutdown } from '#lib/errors.ts';
import { call, keyOf } from '#lib/tasks/call.ts';
import { cleanup } from '../support/cleanup.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';
import { natsNetwork, shout, workshop } from './networks.ts';

jest.setTimeout(90_000);
const defer = cleanup(afterEach);
const queue = { ...shout, resourceClass: 'cpu' };

async function setUp(ackWaitSeconds = 600) {
  const { server, join } = await natsNetwork(defer, ackWaitSeconds);
  const { connection, manager } = await openTaskStream(server.url);
  defer(() => connection.close());
  const shop = workshop(join, defer);
  const client = await shop.client({ studyId: 'mine', label: 'Si/relax' });
  const untilQueued = () => until('a backlog', async () => (await client.bus.load())?.queues[0]?.waiting === 1);
  const listed = async () =>
    (await (await workplace(defer, { SOLIDO_NATS_URL: server.url })).solido('dead-letters')).json;
  /** Takes the task and does nothing with it, as a worker does that dies. The refusal only spares the ack wait. */
  async function loseWorkers(count: number) {
    const consumer = await manager.jetstream().consumers.get(TASK_STREAM, consumerName(queue));
    for (let lost = 0; lost < count; lost++) (await consumer.next()).nak();
    await connection.flush();
  }
  return { connection, manager, shop, client, untilQueued, listed, loseWorkers };
}

test('a message that is not a task is set aside, and whoever waits for its key is told', async () => {
  const { manager, shop, client, listed } = await setUp();
  const subject = subjects.task({ ...queue, key: keyOf(shout, 'a', 'lab') });
  await manager.jetstream().publish(subject, 'not protobuf');
  const answer = client.ask('a');
  await until('the request', async () => (await client.bus.load()).queues.length > 0);
  await shop.worker();
  await expect(answer).rejects.toThrow(/could not be read.*solido dead-letters/);
  expect(await listed()).toEqual([{ subject, time: expect.any(String), reason: expect.stringContaining('read') }]);
  expect(await client.ask('a')).toBe('A');
});

test('a task that keeps losing its worker is set aside, and can be asked for again', async () => {
  const { shop, client, untilQueued, listed, loseWorkers } = await setUp();
  const answer = client.ask('fatal');
  await untilQueued();
  await loseWorkers(MOST_WORKERS_LOST);
  await shop.worker();
  await expect(answer).rejects.toThrow(`analyzer.shout lost its worker ${MOST_WORKERS_LOST} times`);
  expect(shop.started).toEqual([]);
  expect(await listed()).toMatchObject([{ task: { tenant: 'lab', studyId: 'mine', label: 'Si/relax' } }]);
  expect((await client.bus.load()).deadLetters).toBe(1);
  expect(await client.ask('fatal')).toBe('FATAL');
});

test('handing a task back does not count against it', async () => {
  const { shop, client, untilQueued, loseWorkers } = await setUp();
  const answer = client.ask('slow');
  await untilQueued();
  await loseWorkers(MOST_WORKERS_LOST - 1);
  for (let round = 1; round <= 3; round++) {
    const worker = await shop.worker();
    await until('the task', () => shop.started.length === round, 30);
    await worker.close();
  }
  shop.finish();
  await shop.worker();
  expect(await answer).toBe('SLOW');
});

test('a task that is given out again while it runs is left to the worker that has it', async () => {
  const { connection, manager, shop, client } = await setUp();
  await shop.worker({ concurrency: 1 });
  const answer = client.ask('slow');
  await until('the task', () => shop.started.length > 0);
  await shop.worker({ concurrency: 1 });
  // Ends the first claim, as an outage longer than the ack wait does.
  connection.publish(`$JS.ACK.${TASK_STREAM}.${consumerName(queue)}.1.1.1.0.0`, '-NAK');
  await until(
    'a second delivery',
    async () => (await manager.consumers.info(TASK_STREAM, consumerName(queue))).num_redelivered,
    20,
  );
  expect(await client.ask('behind it')).toBe('BEHIND IT');
  shop.finish();
  expect(await answer).toBe('SLOW');
  expect(shop.started).toEqual(['slow', 'behind it']);
});

test('tasks are still done when NATS has lost its queues', async () => {
  const { manager, shop, client } = await setUp(1);
  await shop.worker();
  await manager.streams.delete(TASK_STREAM);
  expect(await client.ask('a')).toBe('A');
});

test('a caller that hands over leaves its task running', async () => {
  const { shop, client } = await setUp();
  await shop.worker();
  const handing = new AbortController();
  const first = call({ ...client.caller, signal: handing.signal }, shout, 'slow');
  await until('the task', () => shop.started.length > 0);
  handing.abort(new Shutdown());
  await expect(first).rejects.toThrow(Shutdown);
  await client.ask('behind it');
  expect(shop.stopped).toEqual([]);
});
