import { setTimeout as sleep } from 'node:timers/promises';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { Shutdown } from '../errors.ts';
import { log } from '../telemetry/log.ts';
import { StudyEventSchema } from '../wire/generated/solido/v1/event_pb.ts';
import type { Bus, Queue } from './bus.ts';
import { openTaskStream } from './nats-link.ts';
import { addQueue, loadOf } from './nats-queues.ts';
import { request } from './nats-request.ts';
import { subjects } from './nats-subjects.ts';
import { startWorker } from './nats-worker.ts';
import { sharedRequests } from './shared-requests.ts';

const CONNECTION_NEWS: Record<string, string> = {
  disconnect: 'The connection to NATS is lost. Waiting for it to come back.',
  reconnect: 'The connection to NATS is back.',
};

export async function natsBus(address: string, ackWaitSeconds: number): Promise<Bus> {
  const { connection, manager } = await openTaskStream(address);
  const [draining, closing] = [new AbortController(), new AbortController()];
  const signals = { draining: draining.signal, closing: closing.signal };
  const link = { connection, manager, ackWaitMs: ackWaitSeconds * 1000, reconnectedAt: 0, ...signals };
  const workers = new Map<() => Promise<unknown>, Queue>();
  const queuesAsked = new Set<string>();
  let isConnected = true;

  async function drain(isWorthWaitingFor: (queue: Queue) => boolean): Promise<void> {
    draining.abort();
    await Promise.all([...workers].map(([settled, queue]) => isWorthWaitingFor(queue) && settled()));
  }

  // To whoever watches a study, an outage would look like a long calculation.
  const watchers = new Set<(news: string) => void>();
  void (async () => {
    for await (const { type } of connection.status()) {
      const news = CONNECTION_NEWS[type];
      if (!news) continue;
      isConnected = type === 'reconnect';
      if (isConnected) link.reconnectedAt = Date.now();
      log.warn(news);
      for (const tell of watchers) tell(news);
    }
  })();

  return {
    request: sharedRequests((envelope, signal) => {
      // A queue has to exist for its backlog to be seen, and that may be what starts its first worker.
      if (!queuesAsked.has(subjects.queue(envelope))) addQueue(link, envelope).catch(() => {});
      queuesAsked.add(subjects.queue(envelope));
      return request(link, envelope, signal);
    }),
    async work(queue, concurrency, worker) {
      workers.set(await startWorker(link, queue, concurrency, worker), queue);
    },
    publish(event) {
      if (connection.isClosed()) return;
      connection.publish(subjects.event(event.tenant, event.studyId), toBinary(StudyEventSchema, event));
    },
    listen(tenant, studyId, listener) {
      const subscription = connection.subscribe(subjects.event(tenant, studyId), {
        callback: (error, { data }) => void (error ?? listener(fromBinary(StudyEventSchema, data))),
      });
      const tell = (value: string) =>
        listener(
          create(StudyEventSchema, { tenant, studyId, timeMs: BigInt(Date.now()), what: { case: 'notice', value } }),
        );
      watchers.add(tell);
      return () => {
        watchers.delete(tell);
        subscription.unsubscribe();
      };
    },
    drain,
    isConnected: () => isConnected && !connection.isClosed(),
    load: async () => (isConnected ? loadOf(link).catch(() => undefined) : undefined),
    async close() {
      closing.abort(new Shutdown('Solido is stopping.'));
      await drain(() => true);
      // Flushing waits for the server, which may be gone.
      await Promise.race([connection.flush().catch(() => {}), sleep(1000, undefined, { ref: false })]);
      await connection.close();
    },
  };
}
