import { readConfig } from '#lib/config.ts';
import { startNatsServer } from '../../app/nats-server.ts';
import { type Defer, temporaryFolder } from './cleanup.ts';

/** A real nats-server on a loopback port, which keeps its address and its queues when it is started again. */
export async function natsServer(defer: Defer) {
  const config = { ...readConfig(), data: temporaryFolder(defer) };
  let stopping = new AbortController();
  let server = await startNatsServer(config, stopping.signal);
  const stop = async () => {
    stopping.abort();
    await server.ended;
  };
  defer(stop);
  return {
    url: server.url,
    stop,
    async start() {
      stopping = new AbortController();
      server = await startNatsServer(config, stopping.signal);
    },
  };
}
