import { setTimeout as sleep } from 'node:timers/promises';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { Interruption } from '../errors.ts';
import { log } from '../telemetry/log.ts';
import { StudyEventSchema } from '../wire/generated/solido/v1/event_pb.ts';
import type { Bus } from './bus.ts';
import { openTaskStream } from './nats-link.ts';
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
  const closing = new AbortController();
  const link = { connection, manager, ackWaitMs: ackWaitSeconds * 1000, closing: closing.signal };
  const workers: (() => Promise<unknown>)[] = [];

  // To whoever watches a study, an outage would look like a long calculation.
  const watchers = new Set<(news: string) => void>();
  void (async () => {
    for await (const { type } of connection.status()) {
      const news = CONNECTION_NEWS[type];
      if (!news) continue;
      log.warn(news);
      for (const tell of watchers) tell(news);
    }
  })();

  return {
    request: sharedRequests((envelope, signal) => request(link, envelope, signal)),
    async work(queue, concurrency, worker) {
      workers.push(await startWorker(link, queue, concurrency, worker));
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
    async close() {
      closing.abort(new Interruption('Solido is stopping.'));
      await Promise.all(workers.map((settled) => settled()));
      // Flushing waits for the server, which may be gone.
      await Promise.race([connection.flush().catch(() => {}), sleep(1000, undefined, { ref: false })]);
      await connection.close();
    },
  };
}
