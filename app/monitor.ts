import { once } from 'node:events';
import { createServer } from 'node:http';
import { Failure, messageOf, Rejection } from '#lib/errors.ts';

/** What a server can be asked about itself. Both answers are plain data, so they can come from another process. */
export interface Vitals {
  /** Why it is not ready; empty when it is. */
  obstacles(): Promise<string[]>;
  /** The metrics of each of its processes. */
  metrics(): Promise<object[]>;
}

/** Offers /healthz, /readyz and /metrics. Returns the function that stops doing so. */
export async function startMonitor(address: string, vitals: Vitals): Promise<() => void> {
  const [, host, port] = /^\[?([^[\]]+?)\]?:(\d{1,5})$/.exec(address) ?? [];
  if (!host) throw new Rejection('SOLIDO_MONITOR must look like HOST:PORT, such as 127.0.0.1:9464.');
  const { AggregatorRegistry } = await import('prom-client');

  async function answer(path: string | undefined): Promise<[status: number, text: string]> {
    if (path === '/healthz') return [200, 'alive\n'];
    if (path === '/metrics') return [200, await AggregatorRegistry.aggregate(await vitals.metrics()).metrics()];
    if (path !== '/readyz') return [404, 'There are /healthz, /readyz and /metrics.\n'];
    const obstacles = await vitals.obstacles();
    return obstacles.length > 0 ? [503, `${obstacles.join('\n')}\n`] : [200, 'ready\n'];
  }

  const server = createServer(async ({ url }, response) => {
    const [status, text] = await answer(url?.split('?')[0]).catch((error) => [500, messageOf(error)] as const);
    response.writeHead(status, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text);
  });
  try {
    await once(server.listen(Number(port), host), 'listening');
  } catch (error) {
    throw new Failure(`${address} cannot be listened on (${messageOf(error)}). Set SOLIDO_MONITOR to a free address.`);
  }
  return () => server.close().closeAllConnections();
}
