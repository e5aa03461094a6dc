import { setTimeout as sleep } from 'node:timers/promises';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { AckPolicy, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { Interruption } from '../errors.ts';
import { nameOf } from '../tasks/task.ts';
import { log } from '../telemetry/log.ts';
import { type TaskEnvelope, TaskEnvelopeSchema, TaskOutcomeSchema } from '../wire/generated/solido/v1/task_pb.ts';
import type { Queue, Worker } from './bus.ts';
import { isInQueue, type NatsLink } from './nats-link.ts';
import { consumerName, subjects, TASK_STREAM } from './nats-subjects.ts';

/** A task that has lost this many workers is taken to be what kills them. */
const MOST_DELIVERIES = 20;

/**
 * Pulls one task for each free place, so that the backlog stays in the queue for other workers.
 * Returns the function that waits for the tasks in hand.
 */
export async function startWorker(
  link: NatsLink,
  queue: Queue,
  concurrency: number,
  worker: Worker,
): Promise<() => Promise<unknown>> {
  const { manager, closing } = link;
  const name = consumerName(queue);
  const ack_wait = nanos(link.ackWaitMs);
  const settings = {
    durable_name: name,
    filter_subject: `${subjects.queue(queue)}.*`,
    ack_policy: AckPolicy.Explicit,
    max_ack_pending: -1,
    ack_wait,
  };
  // Adding a consumer that exists with another ack wait is refused.
  const info = await manager.consumers
    .add(TASK_STREAM, settings)
    .catch(() => manager.consumers.update(TASK_STREAM, name, { ack_wait }));
  const consumer = manager.jetstream().consumers.getConsumerFromInfo(info);
  const busy = new Map<number, Promise<void>>();

  function take(message: JsMsg): void {
    const envelope = readEnvelope(message);
    if (!envelope) return;
    if (closing.aborted) {
      message.nak();
      return;
    }
    // A heartbeat was lost, and the task came back to the process that still has it.
    if (busy.has(message.seq)) return;
    const work = hold(link, message, envelope, worker)
      .catch((error) => log.warn({ err: error, key: envelope.key }, 'could not settle a task; it will come again'))
      .finally(() => busy.delete(message.seq));
    busy.set(message.seq, work);
  }

  async function pull(): Promise<void> {
    const messages = await consumer.fetch({ max_messages: 1, expires: 5000 });
    // Left open, the pull would be given the tasks that this process hands back as it stops.
    const withdraw = () => messages.stop();
    closing.addEventListener('abort', withdraw);
    try {
      for await (const message of messages) take(message);
    } finally {
      closing.removeEventListener('abort', withdraw);
    }
  }

  void (async () => {
    while (!closing.aborted) {
      try {
        if (busy.size >= concurrency) await Promise.race(busy.values());
        if (!closing.aborted) await pull();
      } catch (error) {
        if (!closing.aborted) log.warn({ err: error, queue }, 'could not pull a task; trying again');
        await sleep(500, undefined, { ref: false });
      }
    }
  })();
  return () => Promise.all(busy.values());
}

function readEnvelope(message: JsMsg): TaskEnvelope | undefined {
  try {
    return fromBinary(TaskEnvelopeSchema, message.data);
  } catch (error) {
    log.error({ err: error, subject: message.subject }, 'dropped a message that is not a task');
    message.term();
    return undefined;
  }
}

/** Keeps the claim by heartbeat while the worker runs, then settles the message. */
async function hold(link: NatsLink, message: JsMsg, envelope: TaskEnvelope, worker: Worker): Promise<void> {
  const { connection, closing } = link;
  const { key } = envelope;
  const cancelled = new AbortController();
  const cancel = () => cancelled.abort(new Interruption('The task was cancelled.'));
  const cancellations = connection.subscribe(subjects.cancel(key), { callback: cancel });
  const heartbeat = setInterval(async () => {
    message.working();
    // Word of a cancellation is missed when it comes during the delivery, or while the connection is down.
    if ((await isInQueue(link, { seq: message.seq })) === false) cancel();
  }, link.ackWaitMs / 4);
  try {
    const lost = `${nameOf(envelope)} lost its worker ${MOST_DELIVERIES} times. See the service's log for why it stops.`;
    const outcome =
      message.info.deliveryCount > MOST_DELIVERIES
        ? create(TaskOutcomeSchema, { key, result: { case: 'failure', value: lost } })
        : await worker(envelope, AbortSignal.any([cancelled.signal, closing]));
    if (!outcome) return cancelled.signal.aborted ? message.ack() : message.nak();
    clearInterval(heartbeat);
    // In this order, whoever asks for the key next either finds it queued and hears this outcome, or queues it anew.
    await message.ackAck();
    connection.publish(subjects.outcome(key), toBinary(TaskOutcomeSchema, outcome));
  } finally {
    clearInterval(heartbeat);
    cancellations.unsubscribe();
  }
}
