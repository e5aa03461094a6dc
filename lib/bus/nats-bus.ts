import { setTimeout as sleep } from 'node:timers/promises';
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { DiscardPolicy, jetstreamManager, RetentionPolicy } from '@nats-io/jetstream';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import { Failure, Interruption, messageOf } from '../errors.ts';
import { log } from '../telemetry/log.ts';
import { StudyEventSchema } from '../wire/generated/solido/v1/event_pb.ts';
import {
  type TaskEnvelope,
  TaskEnvelopeSchema,
  type TaskOutcome,
  TaskOutcomeSchema,
} from '../wire/generated/solido/v1/task_pb.ts';
import type { Bus } from './bus.ts';
import { subjects, TASK_STREAM } from './nats-subjects.ts';
import { startWorker } from './nats-worker.ts';
import { sharedRequests } from './shared-requests.ts';

async function connectTo(address: string): Promise<NatsConnection> {
  const url = URL.parse(address);
  if (!url?.host) throw new Failure('SOLIDO_NATS_URL must look like nats://HOST:PORT.');
  const [user, pass] = [decodeURIComponent(url.username), decodeURIComponent(url.password)];
  try {
    return await connect({
      servers: url.host,
      ...(pass ? { user, pass } : user ? { token: user } : {}),
      ...(url.protocol === 'tls:' ? { tls: {} } : {}),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
  } catch (error) {
    throw new Failure(
      `NATS at ${url.host} cannot be used (${messageOf(error)}). Start "solido serve", or unset SOLIDO_NATS_URL to run in this process.`,
    );
  }
}

export async function natsBus(address: string, ackWaitSeconds: number): Promise<Bus> {
  const connection = await connectTo(address);
  const manager = await jetstreamManager(connection);
  const client = manager.jetstream();
  // A task's subject ends in its key and holds one message, so the server itself refuses a task that is still queued.
  await manager.streams.add({
    name: TASK_STREAM,
    subjects: [subjects.allTasks],
    retention: RetentionPolicy.Workqueue,
    max_msgs_per_subject: 1,
    discard: DiscardPolicy.New,
    discard_new_per_subject: true,
  });
  const closing = new AbortController();
  const link = { connection, manager, ackWaitMs: ackWaitSeconds * 1000, closing: closing.signal };
  const workers: (() => Promise<unknown>)[] = [];

  async function request(envelope: TaskEnvelope, cancelled: AbortSignal): Promise<TaskOutcome> {
    const outcome = Promise.withResolvers<TaskOutcome>();
    const subscription = connection.subscribe(subjects.outcome(envelope.key), {
      callback: (error, { data }) =>
        error ? outcome.reject(error) : outcome.resolve(fromBinary(TaskOutcomeSchema, data)),
    });
    // Outcomes are not stored on the bus. Offering the task again makes up for a lost one, and for a lost offer.
    const offer = () =>
      client
        .publish(subjects.task(envelope), toBinary(TaskEnvelopeSchema, envelope))
        .catch((error) => log.debug({ key: envelope.key, reason: messageOf(error) }, 'task not queued anew'));
    const offered = offer();
    const offers = setInterval(offer, link.ackWaitMs);
    const signal = AbortSignal.any([cancelled, closing.signal]);
    signal.addEventListener('abort', () => outcome.reject(signal.reason));
    try {
      return await outcome.promise;
    } finally {
      clearInterval(offers);
      subscription.unsubscribe();
      // A process that is merely stopping leaves its tasks running, for its successor to join.
      if (cancelled.aborted && !closing.signal.aborted) await offered.then(() => cancel(envelope));
    }
  }

  async function cancel(envelope: TaskEnvelope): Promise<void> {
    await manager.streams
      .purge(TASK_STREAM, { filter: subjects.task(envelope) })
      .catch((error) => log.warn({ err: error, key: envelope.key }, 'could not take a cancelled task off its queue'));
    connection.publish(subjects.cancel(envelope.key));
  }

  return {
    request: sharedRequests(request),
    async work(queue, concurrency, worker) {
      workers.push(await startWorker(link, queue, concurrency, worker));
    },
    publish: (event) =>
      connection.publish(subjects.event(event.tenant, event.studyId), toBinary(StudyEventSchema, event)),
    listen(tenant, studyId, listener) {
      const subscription = connection.subscribe(subjects.event(tenant, studyId), {
        callback: (error, { data }) => void (error ?? listener(fromBinary(StudyEventSchema, data))),
      });
      return () => subscription.unsubscribe();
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
