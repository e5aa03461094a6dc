import { setTimeout as sleep } from 'node:timers/promises';
import { create, toBinary } from '@bufbuild/protobuf';
import type { JsMsg } from '@nats-io/jetstream';
import { Interruption } from '../errors.ts';
import { nameOf } from '../tasks/task.ts';
import { log } from '../telemetry/log.ts';
import { type TaskOutcome, TaskOutcomeSchema } from '../wire/generated/solido/v1/task_pb.ts';
import type { Worker } from './bus.ts';
import { keepDeadLetter, keyOf, nameOfMessage, readEnvelope, workersLost } from './dead-letters.ts';
import { isInQueue, type NatsLink } from './nats-link.ts';
import { subjects } from './nats-subjects.ts';

/** A task that has lost this many workers is taken to be what kills them. */
export const MOST_WORKERS_LOST = 20;
/** After a restart of the server, how long the other processes are given to find it again. */
const REJOINING_MS = 2000;
const ROLL_CALL_MS = 5000;

/** Notes that a delivery came to nothing through no fault of the task. */
export function excuse({ connection }: NatsLink, message: JsMsg): void {
  connection.publish(subjects.excuse(nameOfMessage(message)));
}

export function handBack(link: NatsLink, message: JsMsg): void {
  excuse(link, message);
  message.nak();
}

/** No heartbeat gets through while the server is away, so it hands out again tasks that are still running. */
async function isHeldElsewhere({ connection, reconnectedAt }: NatsLink, message: JsMsg): Promise<boolean> {
  await sleep(Math.max(0, reconnectedAt + REJOINING_MS - Date.now()));
  return connection
    .request(subjects.holder(nameOfMessage(message)), undefined, { timeout: ROLL_CALL_MS })
    .then(Boolean, () => false);
}

/** Keeps the claim by heartbeat while the worker runs, then settles the message. */
export async function deliver(link: NatsLink, message: JsMsg, worker: Worker): Promise<void> {
  const { connection, manager, closing } = link;
  const key = keyOf(message.subject);
  const cancelled = new AbortController();
  const cancel = () => cancelled.abort(new Interruption('The task was cancelled.'));
  const subscriptions = [connection.subscribe(subjects.cancel(key), { callback: cancel })];
  const heartbeat = setInterval(async () => {
    message.working();
    // Word of a cancellation is missed when it comes during the delivery, or while the connection is down.
    if ((await isInQueue(link, { seq: message.seq })) === false) cancel();
  }, link.ackWaitMs / 4);
  function letGo(): void {
    clearInterval(heartbeat);
    for (const subscription of subscriptions) subscription.unsubscribe();
  }

  async function giveUp(reason: string): Promise<TaskOutcome> {
    await keepDeadLetter(manager, message, reason);
    log.error({ subject: message.subject, reason }, 'gave up on a message');
    const value = `${reason} "solido dead-letters" lists it, and the service's log may say why. Resume the study to try again.`;
    return create(TaskOutcomeSchema, { key, result: { case: 'failure', value } });
  }

  async function attempt(): Promise<TaskOutcome | undefined> {
    const envelope = readEnvelope(message.subject, message.data);
    if (!envelope) return giveUp('The message in its queue could not be read as this task.');
    if (message.info.deliveryCount > MOST_WORKERS_LOST && (await workersLost(manager, message)) >= MOST_WORKERS_LOST)
      return giveUp(`${nameOf(envelope)} lost its worker ${MOST_WORKERS_LOST} times.`);
    subscriptions.push(
      connection.subscribe(subjects.holder(nameOfMessage(message)), { callback: (_, call) => void call?.respond() }),
    );
    const signal = AbortSignal.any([cancelled.signal, closing]);
    return signal.aborted ? undefined : worker(envelope, signal);
  }

  try {
    if (message.redelivered && (await isHeldElsewhere(link, message))) return excuse(link, message);
    const outcome = await attempt();
    letGo();
    if (!outcome) return cancelled.signal.aborted ? message.ack() : handBack(link, message);
    // In this order, whoever asks for the key next either finds it queued and hears this outcome, or queues it anew.
    await message.ackAck();
    connection.publish(subjects.outcome(key), toBinary(TaskOutcomeSchema, outcome));
  } finally {
    letGo();
  }
}
