import { AckPolicy, type ConsumerInfo } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { Load, Queue } from './bus.ts';
import { DEAD_LETTER_STREAM } from './dead-letters.ts';
import type { NatsLink } from './nats-link.ts';
import { consumerName, subjects, TASK_STREAM } from './nats-subjects.ts';

/** A queue is a durable consumer. Adding one that exists with another ack wait is refused. */
export const addQueue = ({ manager, ackWaitMs }: NatsLink, queue: Queue): Promise<ConsumerInfo> =>
  manager.consumers.add(TASK_STREAM, {
    durable_name: consumerName(queue),
    filter_subject: `${subjects.queue(queue)}.*`,
    ack_policy: AckPolicy.Explicit,
    max_ack_pending: -1,
    ack_wait: nanos(ackWaitMs),
  });

/** Workers have the last word on the ack wait, since it is their heartbeat that has to keep up with it. */
export const joinQueue = (link: NatsLink, queue: Queue): Promise<ConsumerInfo> =>
  addQueue(link, queue).catch(() =>
    link.manager.consumers.update(TASK_STREAM, consumerName(queue), { ack_wait: nanos(link.ackWaitMs) }),
  );

export async function loadOf({ manager }: NatsLink): Promise<Load> {
  const queues: Load['queues'] = [];
  for await (const { config, num_pending, num_ack_pending } of manager.consumers.list(TASK_STREAM)) {
    const [, , service = '', verb = '', resourceClass = ''] = config.filter_subject?.split('.') ?? [];
    queues.push({ queue: { service, verb, resourceClass }, waiting: num_pending, running: num_ack_pending });
  }
  return { queues, deadLetters: (await manager.streams.info(DEAD_LETTER_STREAM.name)).state.messages };
}
