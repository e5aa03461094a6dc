import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { announce } from '#lib/bus/events.ts';
import { Failure, Interruption, Rejection } from '#lib/errors.ts';
import { callWithReceipt } from '#lib/tasks/call.ts';
import { cleanup } from '../support/cleanup.ts';
import { until } from '../support/waiting.ts';
import { NETWORKS, recordedShout, workshop } from './networks.ts';

jest.setTimeout(40_000);
const defer = cleanup(afterEach);

/** Longer than any test, so that nothing passes only because a task was offered again. */
const NEVER = 600;

describe.each(NETWORKS)('$name', ({ open }) => {
  const setUp = async (ackWaitSeconds = NEVER) => workshop((await open(defer, ackWaitSeconds)).join, defer);

  test('runs a task without a version each time that it is asked for', async () => {
    const shop = await setUp();
    await shop.worker();
    const { ask } = await shop.client();
    for (let round = 0; round < 100; round++) expect(await ask('å')).toBe('Å');
    expect(shop.started).toHaveLength(100);
  });

  test('joins callers that have one key', async () => {
    const shop = await setUp();
    await shop.worker();
    const [one, other] = [await shop.client(), await shop.client()];
    const answers = [one.ask('slow'), one.ask('slow'), other.ask('slow')];
    await Promise.all([one.ask('behind it'), other.ask('behind it too')]);
    shop.finish();
    expect(await Promise.all(answers)).toEqual(['SLOW', 'SLOW', 'SLOW']);
    expect(shop.started.filter((text) => text === 'slow')).toHaveLength(1);
  });

  test('keeps to the concurrency limit', async () => {
    const shop = await setUp();
    await shop.worker({ concurrency: 3 });
    const { ask } = await shop.client();
    const answers = Array.from({ length: 10 }, (_, index) => ask(`slow ${index}`));
    await until('three tasks', () => shop.started.length >= 3);
    await sleep(300);
    expect(shop.started).toHaveLength(3);
    shop.finish();
    expect(new Set(await Promise.all(answers)).size).toBe(10);
  });

  test('cancels a running task, which can then be asked for again', async () => {
    const shop = await setUp();
    await shop.worker();
    const [one, other] = [await shop.client(), await shop.client()];
    const answer = one.ask('slow');
    await until('the task', () => shop.started.length > 0);
    one.giveUp();
    await expect(answer).rejects.toThrow('gave up');
    await until('the worker to stop', () => shop.stopped.length > 0);
    shop.finish();
    expect(await other.ask('slow')).toBe('SLOW');
  });

  test('cancels a queued task without waiting for its turn, and never starts it', async () => {
    const shop = await setUp();
    await shop.worker({ concurrency: 1 });
    const [one, other] = [await shop.client(), await shop.client()];
    const running = one.ask('slow');
    await until('the first task', () => shop.started.length > 0);
    const queued = other.ask('queued');
    await sleep(100);
    other.giveUp();
    await expect(queued).rejects.toThrow('gave up');
    shop.finish();
    await Promise.all([running, one.ask('last')]);
    expect(shop.started).toEqual(['slow', 'last']);
  });

  test('leaves no task running, however soon it is cancelled', async () => {
    const shop = await setUp(2);
    await shop.worker({ concurrency: 100 });
    const { caller } = await shop.client();
    for (let round = 0; round < 40; round++) {
      const signal = AbortSignal.timeout(round % 4);
      await expect(callWithReceipt({ ...caller, signal }, recordedShout, `slow ${round}`)).rejects.toBeDefined();
    }
    await sleep(100);
    await until('every task to stop', () => shop.stopped.length === shop.started.length, 20);
  });

  test('still answers one caller when the other gives up', async () => {
    const shop = await setUp();
    await shop.worker();
    const [one, other] = [await shop.client(), await shop.client()];
    const [abandoned, wanted] = [one.ask('slow'), other.ask('slow')];
    await Promise.all([one.ask('behind it'), other.ask('behind it too')]);
    one.giveUp();
    await expect(abandoned).rejects.toThrow('gave up');
    shop.finish();
    expect(await wanted).toBe('SLOW');
  });

  test('still answers one caller when the other gives up on a queued task', async () => {
    const shop = await setUp();
    await shop.worker({ concurrency: 1 });
    const [one, other] = [await shop.client(), await shop.client()];
    other.ask('slow');
    await until('the first task', () => shop.started.length > 0);
    const [abandoned, wanted] = [one.ask('queued'), other.ask('queued')];
    await sleep(100);
    one.giveUp();
    await expect(abandoned).rejects.toThrow('gave up');
    shop.finish();
    expect(await wanted).toBe('QUEUED');
  });

  test('runs a task once that takes many times the ack wait', async () => {
    const shop = await setUp(1);
    await Promise.all([shop.worker(), shop.worker()]);
    const answer = (await shop.client()).ask('slow');
    await sleep(5000);
    shop.finish();
    expect(await answer).toBe('SLOW');
    expect(shop.started).toEqual(['slow']);
  });

  test("carries a study's events in order to its own listeners, until they stop listening", async () => {
    const shop = await setUp();
    const worker = await shop.worker({
      async run(text, { progress }) {
        for (const step of ['begun', 'nearly']) progress(`${text} ${step}`);
        announce(worker, { tenant: 'lab', studyId: 'other', label: '' }, 'notice', 'of another study');
        announce(worker, { tenant: 'rival', studyId: 'mine', label: '' }, 'notice', 'of another tenant');
        return text;
      },
    });
    const { bus, ask } = await shop.client({ studyId: 'mine', label: 'Si' });
    const heard: string[] = [];
    const stop = bus.listen('lab', 'mine', ({ label, what }) => heard.push(`${label} ${what.case}: ${what.value}`));
    await ask('first');
    stop();
    await ask('second');
    expect(heard).toEqual(['Si progress: first begun', 'Si progress: first nearly']);
  });

  test('sends inputs and results of several megabytes by reference', async () => {
    const shop = await setUp();
    await shop.worker();
    const { bus, ask } = await shop.client();
    const request = jest.spyOn(bus, 'request');
    expect((await ask('å'.repeat(3e6))) === 'Å'.repeat(3e6)).toBe(true);
    expect(request.mock.calls[0][0].input.content.case).toBe('fileRef');
    expect(await request.mock.results[0].value).toMatchObject({ result: { value: { content: { case: 'fileRef' } } } });
  });

  test('records a result under its tenant, with the study that paid for it', async () => {
    const shop = await setUp();
    await shop.worker();
    const { caller } = await shop.client();
    const ask = (tenant: string, studyId: string) =>
      callWithReceipt({ ...caller, tenant, studyId }, recordedShout, 'a');
    const [ours, theirs] = await Promise.all([ask('lab', 'first'), ask('rival', 'second')]);
    expect(theirs.key).not.toBe(ours.key);
    expect([ours.paidBy, theirs.paidBy]).toEqual(['first', 'second']);
    expect(await ask('lab', 'third')).toEqual({ key: ours.key, output: 'A', paidBy: 'first' });
    expect(shop.started).toEqual(['a', 'a']);
  });

  test('hands back each kind of failure, and records none', async () => {
    const shop = await setUp();
    const errors = [new Rejection('bad input'), new Failure('no result'), new Error('disk full')];
    await shop.worker({ run: async (text) => (errors.length > 0 ? Promise.reject(errors.shift()) : text) });
    const { ask } = await shop.client();
    const attempt = () => ask('a', recordedShout).catch((error) => [error.constructor, error.message]);
    expect(await attempt()).toEqual([Rejection, 'bad input']);
    expect(await attempt()).toEqual([Failure, 'no result']);
    expect(await attempt()).toEqual([Failure, 'analyzer.recorded-shout failed: disk full']);
    expect(await attempt()).toBe('a');
  });

  test('stops its workers on closing, and takes no more requests', async () => {
    const shop = await setUp();
    const worker = await shop.worker();
    const { bus, ask } = await shop.client();
    const answer = ask('slow');
    await until('the task', () => shop.started.length > 0);
    await Promise.all([bus.close(), worker.close()]);
    expect(shop.stopped).toEqual(['slow']);
    await expect(answer).rejects.toThrow(Interruption);
    await expect(ask('late')).rejects.toThrow(Interruption);
  });
});
