import { DiscardPolicy, type JetStreamManager, jetstreamManager, RetentionPolicy } from '@nats-io/jetstream';
import { AuthorizationError, connect, type NatsConnection } from '@nats-io/transport-node';
import { Failure, messageOf } from '../errors.ts';
import { Outage } from '../outage.ts';
import { DEAD_LETTER_STREAM, EXCUSE_STREAM } from './dead-letters.ts';
import { subjects, TASK_STREAM } from './nats-subjects.ts';

export interface NatsLink {
  connection: NatsConnection;
  manager: JetStreamManager;
  ackWaitMs: number;
  /** Aborts when no more tasks are to be taken. */
  draining: AbortSignal;
  closing: AbortSignal;
  /** Milliseconds since the Unix epoch. */
  reconnectedAt: number;
}

const STREAM_NAME_IN_USE = 10058;

// A task's subject ends in its key and holds one message, so the server itself refuses a task that is still queued.
const TASKS = {
  name: TASK_STREAM,
  subjects: [subjects.allTasks],
  retention: RetentionPolicy.Workqueue,
  max_msgs_per_subject: 1,
  discard: DiscardPolicy.New,
  discard_new_per_subject: true,
};

/** A stream that is there is left as it is, since an operator may have given it replicas. */
export async function addStreams(manager: JetStreamManager): Promise<void> {
  for (const stream of [TASKS, DEAD_LETTER_STREAM, EXCUSE_STREAM])
    await manager.streams
      .add({ ...stream })
      .catch((error) => error.code === STREAM_NAME_IN_USE || Promise.reject(error));
}

/** Connects, and makes sure that the streams are there. */
export async function openTaskStream(address: string): Promise<Pick<NatsLink, 'connection' | 'manager'>> {
  const url = URL.parse(address);
  if (!url?.host) throw new Failure('SOLIDO_NATS_URL must look like nats://HOST:PORT.');
  const [user, pass] = [decodeURIComponent(url.username), decodeURIComponent(url.password)];
  let connection: NatsConnection | undefined;
  try {
    connection = await connect({
      servers: url.host,
      ...(pass ? { user, pass } : user ? { token: user } : {}),
      ...(url.protocol === 'tls:' ? { tls: {} } : {}),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
    const manager = await jetstreamManager(connection);
    await addStreams(manager);
    return { connection, manager };
  } catch (error) {
    await connection?.close();
    throw new (error instanceof AuthorizationError ? Failure : Outage)(
      `NATS at ${url.host} cannot be used (${messageOf(error)}). Start "solido serve", or unset SOLIDO_NATS_URL to run in this process.`,
    );
  }
}

/** A task stays in its queue until it is done or cancelled. Undefined when the server does not say. */
export function isInQueue(
  { manager }: NatsLink,
  task: { seq: number } | { last_by_subj: string },
): Promise<boolean | undefined> {
  return manager.streams.getMessage(TASK_STREAM, task).then(Boolean, () => undefined);
}
