import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '#lib/config.ts';
import { Failure } from '#lib/errors.ts';
import { SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import { log } from '#lib/telemetry/log.ts';
import { startMonitor, type Vitals } from './monitor.ts';
import { startNatsServer } from './nats-server.ts';
import { aborted, type Stop } from './stop.ts';

const RESTART_DELAY_MS = 500;
const ANSWER_MS = 4000;

type Reply<Topic extends keyof Vitals> = Awaited<ReturnType<Vitals[Topic]>>;

/** Runs each service in a process of its own, with NATS unless there is one. The monitor speaks for them all. */
export async function superviseAll(config: Config, { soon, now }: Stop): Promise<void> {
  const [stopServices, stopNats] = [new AbortController(), new AbortController()];
  const nats = config.natsUrl
    ? { url: config.natsUrl, ended: undefined }
    : await startNatsServer(config, stopNats.signal);
  const stop = { soon: AbortSignal.any([soon, stopServices.signal]), now: AbortSignal.any([now, stopServices.signal]) };
  const supervised = SERVICE_NAMES.map((name) => supervise(name, { ...config, natsUrl: nats.url }, stop));
  const allReady = Promise.all(supervised.map(({ ready }) => ready));
  allReady.catch(() => {});
  let stopMonitor: (() => void) | undefined;
  try {
    if (config.monitorAddress)
      stopMonitor = await startMonitor(config.monitorAddress, {
        obstacles: async () => (await Promise.all(supervised.map(({ obstacles }) => obstacles()))).flat(),
        metrics: async () => (await Promise.all(supervised.map(({ metrics }) => metrics()))).flat(),
      });
    await Promise.race([aborted(soon), allReady]);
    if (soon.aborted) return;
    const shared = config.filesUrl ? 'SOLIDO_FILES_URL' : 'SOLIDO_DATA';
    process.stderr.write(
      `Solido is serving. Commands use it when they have the same ${shared} and ${config.natsUrl ? 'SOLIDO_NATS_URL.' : 'this:'}\n`,
    );
    process.stdout.write(config.natsUrl ? '' : `export SOLIDO_NATS_URL=${nats.url}\n`);
    await Promise.race([aborted(soon), ...(nats.ended ? [nats.ended] : [])]);
    if (!soon.aborted)
      throw new Failure(
        'nats-server has stopped. Start "solido serve" again; unfinished studies go on from where they were.',
      );
  } finally {
    if (!soon.aborted) stopServices.abort();
    await Promise.all(supervised.map(({ ended }) => ended));
    stopMonitor?.();
    stopNats.abort();
    await nats.ended;
  }
}

/** Keeps one service running, once it has shown that it can start. */
function supervise(name: ServiceName, config: Config, { soon, now }: Stop) {
  const { promise: ready, resolve, reject } = Promise.withResolvers<void>();
  let [child, isUp]: [ChildProcess | undefined, boolean] = [undefined, false];
  soon.addEventListener('abort', () => child?.kill('SIGTERM'));
  now.addEventListener('abort', () => child?.kill('SIGINT'));

  const ended = (async () => {
    while (!soon.aborted) {
      const started = fork(join(import.meta.dirname, 'main.ts'), ['serve', name, '--cores', String(config.cores)], {
        env: { ...process.env, SOLIDO_NATS_URL: config.natsUrl },
      });
      child = started.on('message', (message) => {
        if (Array.isArray(message)) started.emit(`answer:${message[0]}`, message[1]);
        if (message !== 'ready') return;
        isUp = true;
        resolve();
      });
      const [code, killedBy] = await once(child, 'exit');
      isUp = false;
      reject(soon.reason ?? new Failure(`The ${name} service did not start. Its message is above.`));
      if (soon.aborted) return;
      log.warn({ service: name, code, signal: killedBy }, 'service stopped; starting it again');
      await sleep(RESTART_DELAY_MS);
    }
  })();

  async function ask<Topic extends keyof Vitals>(topic: Topic): Promise<Reply<Topic> | undefined> {
    if (!child || !isUp) return undefined;
    child.send(topic, () => {});
    const answer = once(child, `answer:${topic}`, { signal: AbortSignal.timeout(ANSWER_MS) });
    return (await answer.catch(() => []))[0];
  }

  return {
    ready,
    ended,
    obstacles: async () => ((await ask('obstacles')) ?? ['It does not answer.']).map((text) => `${name}: ${text}`),
    metrics: async () => (await ask('metrics')) ?? [],
  };
}
