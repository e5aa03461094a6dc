import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { natsBus } from '#lib/bus/nats-bus.ts';
import { cleanup } from '../support/cleanup.ts';
import { until } from '../support/waiting.ts';
import { natsNetwork, recordedShout, workshop } from './networks.ts';

jest.setTimeout(60_000);
const defer = cleanup(afterEach);

async function setUp(ackWaitSeconds: number) {
  const { server, join } = await natsNetwork(defer, ackWaitSeconds);
  return { server, shop: workshop(join, defer) };
}

test('a task waits for a worker to come', async () => {
  const { shop } = await setUp(600);
  const answer = (await shop.client()).ask('early');
  await sleep(100);
  await shop.worker();
  expect(await answer).toBe('EARLY');
});

test('a worker that stops hands its task to another', async () => {
  const { shop } = await setUp(600);
  const first = await shop.worker();
  const answer = (await shop.client()).ask('slow');
  await until('the task', () => shop.started.length > 0);
  await first.close();
  shop.finish();
  await shop.worker();
  expect(await answer).toBe('SLOW');
});

test('a caller that stops leaves its task running, for its successor to join', async () => {
  const { shop } = await setUp(600);
  await shop.worker();
  const first = await shop.client();
  first.ask('slow');
  await until('the task', () => shop.started.length > 0);
  await first.bus.close();
  const second = await shop.client();
  const answer = second.ask('slow');
  await second.ask('behind it');
  shop.finish();
  expect(await answer).toBe('SLOW');
  expect(shop.started).toEqual(['slow', 'behind it']);
});

test.each(['during the outage', 'afterwards'])(
  'running, queued and new tasks each run once across a restart of NATS, when the running one ends %s',
  async (when) => {
    const { server, shop } = await setUp(1);
    await shop.worker({ concurrency: 1 });
    const { ask, bus } = await shop.client();
    const notices: string[] = [];
    bus.listen('lab', 'study', ({ what }) => notices.push(String(what.value)));
    const answers = [ask('slow', recordedShout)];
    await until('the task', () => shop.started.length > 0);
    answers.push(ask('queued', recordedShout));
    await sleep(100);

    await server.stop();
    answers.push(ask('new', recordedShout));
    if (when === 'during the outage') shop.finish();
    await sleep(1500);
    await server.start();
    await until('the connection', () => notices.length === 2, 20);
    shop.finish();

    expect(await Promise.all(answers)).toEqual(['SLOW', 'QUEUED', 'NEW']);
    expect(shop.started.toSorted()).toEqual(['new', 'queued', 'slow']);
    expect(notices).toEqual([expect.stringContaining('is lost'), expect.stringContaining('is back')]);
  },
);

test('a wrong token or a stopped server gets a message, which does not repeat the token', async () => {
  const { server } = await setUp(600);
  const { host, username: token } = new URL(server.url);
  await expect(natsBus(`nats://wrong@${host}`, 1)).rejects.toThrow(/cannot be used \(.*Authorization/i);
  await server.stop();
  const { message } = await natsBus(server.url, 1).catch((error) => error);
  expect(message).toContain('Start "solido serve"');
  expect(message).not.toContain(token);
});
