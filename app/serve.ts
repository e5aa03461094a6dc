import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '#lib/config.ts';
import { Failure, Rejection } from '#lib/errors.ts';
import { suggestion } from '#lib/study/validate.ts';
import { SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import { log } from '#lib/telemetry/log.ts';
import { startNatsServer } from './nats-server.ts';
import { host } from './wiring.ts';

const RESTART_DELAY_MS = 500;

const aborted = (signal: AbortSignal) => (signal.aborted ? Promise.resolve() : once(signal, 'abort'));

/** Runs the named services in this process, or with none named, each of them in a process of its own. */
export async function serveServices(names: string[], config: Config, signal: AbortSignal): Promise<void> {
  log.level = process.env.SOLIDO_LOG || 'info';
  const services = names.map((name) => {
    const service = SERVICE_NAMES.find((known) => known === name);
    if (!service) throw new Rejection(`There is no service "${name}". ${suggestion(name, SERVICE_NAMES)}`);
    return service;
  });
  if (services.length === 0) return superviseAll(config, signal);
  // The channel to a supervisor would keep the process alive.
  await work([...new Set(services)], config, signal).finally(() => process.connected && process.disconnect?.());
}

async function work(services: ServiceName[], config: Config, signal: AbortSignal): Promise<void> {
  if (!config.natsUrl)
    throw new Rejection(
      'Single services need SOLIDO_NATS_URL to find the others. "solido serve" alone starts them all, with NATS.',
    );
  log.setBindings({ service: services.join() });
  // A supervisor that was killed leaves nothing running.
  const orphaned = process.send && !process.connected ? Promise.resolve() : once(process, 'disconnect');
  const connection = await host(services, config);
  log.info('ready');
  process.send?.('ready', () => {});
  await Promise.race([aborted(signal), orphaned]);
  await connection.close();
}

async function superviseAll(config: Config, signal: AbortSignal): Promise<void> {
  const [stopServices, stopNats] = [new AbortController(), new AbortController()];
  const nats = config.natsUrl
    ? { url: config.natsUrl, ended: undefined }
    : await startNatsServer(config, stopNats.signal);
  const stopping = AbortSignal.any([signal, stopServices.signal]);
  const supervised = SERVICE_NAMES.map((name) => supervise(name, { ...config, natsUrl: nats.url }, stopping));
  try {
    await Promise.race([aborted(signal), Promise.all(supervised.map(({ ready }) => ready))]);
    if (signal.aborted) return;
    process.stderr.write(
      `Solido is serving. Commands use it when they have the same SOLIDO_DATA and ${config.natsUrl ? 'SOLIDO_NATS_URL.' : 'this:'}\n`,
    );
    process.stdout.write(config.natsUrl ? '' : `export SOLIDO_NATS_URL=${nats.url}\n`);
    await Promise.race([aborted(signal), ...(nats.ended ? [nats.ended] : [])]);
    if (!signal.aborted)
      throw new Failure(
        'nats-server has stopped. Start "solido serve" again; unfinished studies go on from where they were.',
      );
  } finally {
    stopServices.abort();
    await Promise.all(supervised.map(({ ended }) => ended));
    stopNats.abort();
    await nats.ended;
  }
}

/** Keeps one service running, once it has shown that it can start. */
function supervise(name: ServiceName, config: Config, signal: AbortSignal) {
  const { promise: ready, resolve, reject } = Promise.withResolvers<void>();
  const ended = (async () => {
    while (!signal.aborted) {
      const child = fork(join(import.meta.dirname, 'main.ts'), ['serve', name, '--cores', String(config.cores)], {
        env: { ...process.env, SOLIDO_NATS_URL: config.natsUrl },
      });
      const stop = () => child.kill();
      signal.addEventListener('abort', stop);
      child.once('message', () => resolve());
      const [code, killedBy] = await once(child, 'exit');
      signal.removeEventListener('abort', stop);
      reject(signal.reason ?? new Failure(`The ${name} service did not start. Its message is above.`));
      if (signal.aborted) return;
      log.warn({ service: name, code, signal: killedBy }, 'service stopped; starting it again');
      await sleep(RESTART_DELAY_MS);
    }
  })();
  return { ready, ended };
}
