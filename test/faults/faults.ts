import { setTimeout as sleep } from 'node:timers/promises';
import { headers } from '@nats-io/transport-node';
import { keyOf } from '#lib/bus/dead-letters.ts';
import { openTaskStream } from '#lib/bus/nats-link.ts';
import { subjects, TASK_STREAM } from '#lib/bus/nats-subjects.ts';
import { SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import type { Defer } from '../support/cleanup.ts';
import { until } from '../support/waiting.ts';
import { ACK_WAIT_SECONDS, type Installation } from './installation.ts';

const COPY = 'Copy';
const ackWaits = (count: number) => sleep(count * ACK_WAIT_SECONDS * 1000);

/** The studies that run while a fault is inflicted. */
export interface Phase {
  isOver(): boolean;
  /** Waits until some of their calculations are on record. */
  midway(): Promise<unknown>;
}

export interface Fault {
  name: string;
  inflict(phase: Phase): Promise<void>;
}

export async function faultsFor({ natsUrl, services, servers, seen }: Installation, defer: Defer) {
  const { connection, manager } = await openTaskStream(natsUrl);
  defer(() => connection.close());
  const counts = { killedAtWork: 0, deliveredTwice: 0 };

  // Every task is sent again at once, and once more when it is done and its queue will take it.
  const again = new Map<string, () => void>();
  connection.subscribe(subjects.allTasks, {
    callback(_, message) {
      if (message.headers?.has(COPY)) return;
      const [subject, data, mark] = [message.subject, Buffer.from(message.data), headers()];
      mark.set(COPY, 'yes');
      const send = () =>
        void manager
          .jetstream()
          .publish(subject, data, { headers: mark })
          .then(
            () => counts.deliveredTwice++,
            () => {},
          );
      again.set(keyOf(subject), send);
      send();
    },
  });
  connection.subscribe(subjects.outcome('*'), {
    callback(_, { subject }) {
      again.get(keyOf(subject))?.();
      again.delete(keyOf(subject));
    },
  });

  async function hasTasksInHand(service: ServiceName): Promise<boolean> {
    const consumers = await manager.consumers.list(TASK_STREAM).next();
    return consumers.some(({ name, num_ack_pending }) => name.startsWith(`${service}_`) && num_ack_pending > 0);
  }

  /** Most tasks take milliseconds, so the service is frozen to see whether it is caught at work. */
  async function kill(service: ServiceName, phase: Phase): Promise<void> {
    const processes = services.filter(({ name }) => name === service);
    const send = (signal: NodeJS.Signals) => processes.map(({ pid }) => process.kill(pid(), signal));
    if (service === 'planner' || service === 'qe-runner') await phase.midway();
    while (!phase.isOver()) {
      send('SIGSTOP');
      await sleep(300);
      if (await hasTasksInHand(service)) {
        counts.killedAtWork++;
        break;
      }
      // A moment in which to ask for more tasks.
      send('SIGCONT');
      await sleep(2);
    }
    await Promise.all(processes.map(({ stop, start }) => stop().then(start)));
  }

  /** The server is away for longer than any claim or lease lasts. */
  async function crash(name: keyof typeof servers): Promise<void> {
    await servers[name].stop();
    await ackWaits(1.5);
    await servers[name].start();
  }

  const faults: Fault[] = [
    ...SERVICE_NAMES.map((name) => ({ name, inflict: (phase: Phase) => kill(name, phase) })),
    { name: 'PostgreSQL', inflict: (phase) => phase.midway().then(() => crash('PostgreSQL')) },
    { name: 'S3', inflict: (phase) => phase.midway().then(() => crash('S3')) },
    {
      name: 'NATS',
      // One calculation goes on through the crash, for five times the ack wait in all.
      async inflict(phase) {
        seen.prolong();
        await until('the long calculation', () => seen.inputs('prolonged').length > 0, 600);
        await Promise.all([phase.midway(), ackWaits(1.5)]);
        await crash('NATS');
        await ackWaits(2);
        seen.release();
      },
    },
  ];
  return {
    faults,
    counts,
    deadLetters: async () => (await manager.streams.info('SOLIDO_DEAD_LETTERS')).state.messages,
  };
}
