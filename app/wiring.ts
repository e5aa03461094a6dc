import { setMaxListeners } from 'node:events';
import { inProcessBus } from '#lib/bus/in-process-bus.ts';
import type { Config } from '#lib/config.ts';
import { openFileStore } from '#lib/store/open.ts';
import { serve } from '#lib/tasks/serve.ts';
import type { Connection, Handler, Service, ServiceFactory } from '#lib/tasks/service.ts';
import { SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import { startTracing } from '#lib/telemetry/tracing.ts';

const SERVICES: Record<ServiceName, () => Promise<{ createService: ServiceFactory }>> = {
  planner: () => import('../services/planner/service.ts'),
  geometry: () => import('../services/geometry/service.ts'),
  mlip: () => import('../services/mlip/service.ts'),
  'dft-input': () => import('../services/dft-input/service.ts'),
  'qe-runner': () => import('../services/qe-runner/service.ts'),
  analyzer: () => import('../services/analyzer/service.ts'),
  report: () => import('../services/report/service.ts'),
};

interface Hosting {
  /** Ends the waiting for a server that is away, as closing does. */
  signal?: AbortSignal;
  decorate?(handler: Handler): Handler;
}

/** The composition root: a bus, a file store, and the named services at work on them in this process. */
export async function host(
  names: readonly ServiceName[],
  config: Config,
  { signal, decorate = (handler) => handler }: Hosting = {},
): Promise<Connection> {
  // Every task of a study listens to the study's one abort signal.
  setMaxListeners(0);
  const closing = new AbortController();
  const stopping = AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);
  const files = await openFileStore(config, stopping);
  const bus = config.natsUrl
    ? await (await import('#lib/bus/nats-bus.ts')).natsBus(config.natsUrl, config.ackWaitSeconds)
    : inProcessBus();
  const stopTracing = await startTracing(
    `solido-${names.length === 1 ? names[0] : names.length === 0 ? 'cli' : 'embedded'}`,
  );
  const resources = { config, files, bus, stopping };
  const services: Service[] = [];
  async function close(): Promise<void> {
    // The bus goes first, so that a task which was waiting for a server is handed back rather than failed.
    const busClosed = bus.close();
    closing.abort();
    await busClosed;
    await Promise.all(services.map((service) => service.close?.()));
    await stopTracing();
  }

  try {
    services.push(...(await Promise.all(names.map(async (name) => (await SERVICES[name]()).createService(resources)))));
    await Promise.all(services.map(({ handlers }) => serve({ handlers: handlers.map(decorate) }, resources)));
  } catch (error) {
    // An open connection would keep the process alive.
    await close();
    throw error;
  }
  return { bus, files, close };
}

/** For a command: behind NATS the services are elsewhere, and otherwise those that it needs run here. */
export const connect = (
  config: Config,
  signal?: AbortSignal,
  needed: readonly ServiceName[] = SERVICE_NAMES,
): Promise<Connection> => host(config.natsUrl ? [] : needed, config, { signal });

/** Opening the records brings them up to date. */
export async function migrate(config: Config): Promise<void> {
  const { openDatabase } = await import('../services/planner/records/database.ts');
  await (await openDatabase(config)).destroy();
}
