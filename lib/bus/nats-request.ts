import { setTimeout as sleep } from 'node:timers/promises';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { messageOf, Shutdown } from '../errors.ts';
import { log } from '../telemetry/log.ts';
import {
  type TaskEnvelope,
  TaskEnvelopeSchema,
  type TaskOutcome,
  TaskOutcomeSchema,
} from '../wire/generated/solido/v1/task_pb.ts';
import { isInQueue, type NatsLink } from './nats-link.ts';
import { subjects, TASK_STREAM } from './nats-subjects.ts';

export async function request(link: NatsLink, envelope: TaskEnvelope, cancelled: AbortSignal): Promise<TaskOutcome> {
  const { connection, closing } = link;
  const signal = AbortSignal.any([cancelled, closing]);
  signal.throwIfAborted();
  const outcome = Promise.withResolvers<TaskOutcome>();
  signal.addEventListener('abort', () => outcome.reject(signal.reason));
  const subscription = connection.subscribe(subjects.outcome(envelope.key), {
    callback: (error, { data }) =>
      error ? outcome.reject(error) : outcome.resolve(fromBinary(TaskOutcomeSchema, data)),
  });
  const over = new AbortController();
  const offering = keepQueued(link, envelope, over.signal).catch(outcome.reject);
  try {
    return await outcome.promise;
  } finally {
    over.abort();
    subscription.unsubscribe();
    // A process that is merely stopping leaves its tasks running, for its successor to join.
    if (cancelled.aborted && !closing.aborted && !(cancelled.reason instanceof Shutdown))
      await offering.then(() => cancel(link, envelope));
  }
}

/** Outcomes are not stored on the bus. Offering the task again makes up for a lost one, and for a lost offer. */
async function keepQueued(link: NatsLink, envelope: TaskEnvelope, signal: AbortSignal): Promise<never> {
  const subject = subjects.task(envelope);
  while (true) {
    await link.manager
      .jetstream()
      .publish(subject, toBinary(TaskEnvelopeSchema, envelope))
      .catch((error) => log.debug({ key: envelope.key, reason: messageOf(error) }, 'task not queued anew'));
    do await sleep(link.ackWaitMs, undefined, { signal });
    while (await isInQueue(link, { last_by_subj: subject }));
    // A task leaves its queue a moment before its outcome is sent.
    await sleep(link.ackWaitMs / 4, undefined, { signal });
  }
}

/** Takes the task off its queue, stops its worker, and tells other processes that wait for it to ask again. */
async function cancel({ connection, manager }: NatsLink, envelope: TaskEnvelope): Promise<void> {
  const { key } = envelope;
  await manager.streams
    .purge(TASK_STREAM, { filter: subjects.task(envelope) })
    .catch((error) => log.warn({ err: error, key }, 'could not take a cancelled task off its queue'));
  if (connection.isClosed()) return;
  const outcome = create(TaskOutcomeSchema, { key, result: { case: 'interruption', value: 'cancelled' } });
  connection.publish(subjects.cancel(key));
  connection.publish(subjects.outcome(key), toBinary(TaskOutcomeSchema, outcome));
}
