import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '#lib/config.ts';
import { Rejection } from '#lib/errors.ts';
import { currentOutages, patiently } from '#lib/outage.ts';
import { suggestion } from '#lib/study/validate.ts';
import { runStudy } from '#lib/tasks/planner.ts';
import type { Connection } from '#lib/tasks/service.ts';
import { nameOf, SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import { log } from '#lib/telemetry/log.ts';
import { startMonitor, type Vitals } from './monitor.ts';
import { aborted, type Stop, stopOn } from './stop.ts';
import { superviseAll } from './supervisor.ts';
import { host } from './wiring.ts';

/** Runs the named services in this process, or with none named, each of them in a process of its own. */
export async function serveServices(names: string[], config: Config, signal: AbortSignal): Promise<void> {
  log.level = process.env.SOLIDO_LOG || 'info';
  const services = names.map((name) => {
    const service = SERVICE_NAMES.find((known) => known === name);
    if (!service) throw new Rejection(`There is no service "${name}". ${suggestion(name, SERVICE_NAMES)}`);
    return service;
  });
  const graceMs = 1000 * drainSeconds();
  if (services.length === 0) return superviseAll(config, stopOn(signal));
  // The channel to a supervisor would keep the process alive.
  await work([...new Set(services)], config, stopOn(signal), graceMs).finally(
    () => process.connected && process.disconnect?.(),
  );
}

/** The default is within the 30 seconds that Kubernetes gives a pod. */
function drainSeconds(): number {
  const text = process.env.SOLIDO_DRAIN_SECONDS || '20';
  if (!/^\d{1,6}$/.test(text)) throw new Rejection('SOLIDO_DRAIN_SECONDS must be a whole number below a million.');
  return Number(text);
}

async function work(services: ServiceName[], config: Config, stop: Stop, graceMs: number): Promise<void> {
  if (!config.natsUrl)
    throw new Rejection(
      'Single services need SOLIDO_NATS_URL to find the others. "solido serve" alone starts them all, with NATS.',
    );
  log.setBindings({ service: services.join() });
  const metrics = config.monitorAddress ? (await import('#lib/telemetry/metrics.ts')).createMetrics() : undefined;
  let connection: Connection | undefined;
  const stopMonitor = await offer(config, {
    obstacles: async () => [
      ...(stop.soon.aborted ? ['It is stopping.'] : connection ? [] : ['It is starting.']),
      ...(connection?.bus.isConnected?.() === false ? ['The connection to NATS is lost.'] : []),
      ...currentOutages(),
    ],
    metrics: async () => (metrics ? [await metrics.collect(connection?.bus)] : []),
  });

  try {
    // The servers may be starting at the same time as the services.
    connection = await patiently(() => host(services, config, { decorate: metrics?.measured }), stop.soon);
    log.info('ready');
    process.send?.('ready', () => {});
    await aborted(stop.soon);
    log.info('draining');
    // A study lasts as long as all its calculations, and loses nothing by moving to another planner.
    const drained = connection.bus.drain?.((queue) => nameOf(queue) !== nameOf(runStudy));
    await Promise.race([drained, aborted(stop.now), sleep(graceMs, undefined, { ref: false })]);
    await connection.close();
  } finally {
    stopMonitor?.();
  }
}

/** A supervisor has the monitor's address to itself, and asks its services what it needs to know. */
async function offer({ monitorAddress }: Config, vitals: Vitals): Promise<(() => void) | undefined> {
  if (!monitorAddress) return undefined;
  if (!process.send) return startMonitor(monitorAddress, vitals);
  process.on('message', async (topic: keyof Vitals) => process.send?.([topic, await vitals[topic]()], () => {}));
  return undefined;
}
