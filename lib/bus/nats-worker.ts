import { setTimeout as sleep } from 'node:timers/promises';
import type { JsMsg } from '@nats-io/jetstream';
import { log } from '../telemetry/log.ts';
import type { Queue, Worker } from './bus.ts';
import { nameOfMessage } from './dead-letters.ts';
import { deliver, excuse, handBack } from './nats-delivery.ts';
import { addStreams, type NatsLink } from './nats-link.ts';
import { joinQueue } from './nats-queues.ts';
import { subjects } from './nats-subjects.ts';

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
  const { manager, draining } = link;
  const consumer = manager.jetstream().consumers.getConsumerFromInfo(await joinQueue(link, queue));
  const busy = new Map<string, Promise<void>>();

  function take(message: JsMsg): void {
    const name = nameOfMessage(message);
    // A heartbeat was lost, and the task came back to the process that still has it.
    if (busy.has(name)) excuse(link, message);
    else if (draining.aborted) handBack(link, message);
    else
      busy.set(
        name,
        deliver(link, message, worker)
          .catch((err) => log.warn({ err, subject: message.subject }, 'could not settle a task; it will come again'))
          .finally(() => busy.delete(name)),
      );
  }

  async function pull(): Promise<void> {
    const messages = await consumer.fetch({ max_messages: 1, expires: 5000 });
    // Left open, the pull would be given the tasks that this process hands back as it stops.
    const withdraw = () => messages.stop();
    draining.addEventListener('abort', withdraw);
    try {
      for await (const message of messages) take(message);
    } finally {
      draining.removeEventListener('abort', withdraw);
    }
  }

  void (async () => {
    while (!draining.aborted) {
      try {
        if (busy.size >= concurrency) await Promise.race(busy.values());
        if (!draining.aborted) await pull();
      } catch (error) {
        if (draining.aborted) return;
        log.warn({ err: error, queue: subjects.queue(queue) }, 'could not pull a task; trying again');
        await sleep(500, undefined, { ref: false });
        // The server may have come back without its disk. Callers offer their tasks again.
        await addStreams(manager)
          .then(() => joinQueue(link, queue))
          .catch(() => {});
      }
    }
  })();
  return () => Promise.all(busy.values());
}
