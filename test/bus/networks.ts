import { z } from 'zod';
import type { Bus } from '#lib/bus/bus.ts';
import { inProcessBus } from '#lib/bus/in-process-bus.ts';
import { natsBus } from '#lib/bus/nats-bus.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { serve } from '#lib/tasks/serve.ts';
import { handle, type TaskContext } from '#lib/tasks/service.ts';
import { defineTask } from '#lib/tasks/task.ts';
import { type Defer, temporaryFolder } from '../support/cleanup.ts';
import { natsServer } from '../support/nats.ts';

/** Each call gives the bus as one more process would have it. */
export type Join = () => Promise<Bus>;

export async function natsNetwork(defer: Defer, ackWaitSeconds: number) {
  const server = await natsServer(defer);
  const join: Join = async () => {
    const bus = await natsBus(server.url, ackWaitSeconds);
    defer(() => bus.close());
    return bus;
  };
  return { server, join };
}

/** Every row has to pass the contract. */
export const NETWORKS: { name: string; open(defer: Defer, ackWaitSeconds: number): Promise<{ join: Join }> }[] = [
  {
    name: 'the in-process bus',
    async open(defer) {
      const bus = inProcessBus();
      defer(() => bus.close());
      return { join: async () => bus };
    },
  },
  { name: 'NATS', open: natsNetwork },
];

export const shout = defineTask({ service: 'analyzer', verb: 'shout', input: z.string(), output: z.string() });
export const recordedShout = defineTask({ ...shout, verb: 'recorded-shout', version: 1 });

/** Workers that answer in capitals, and note what they were given. A text that begins with "slow" waits for `finish`. */
export function workshop(join: Join, defer: Defer) {
  const files = folderStore(temporaryFolder(defer));
  const [started, stopped]: string[][] = [[], []];
  const finished = Promise.withResolvers<void>();

  async function work(text: string, { signal }: TaskContext): Promise<string> {
    started.push(text);
    if (text.startsWith('slow'))
      await new Promise((resolve, reject) => {
        finished.promise.then(resolve);
        signal.addEventListener('abort', () => {
          stopped.push(text);
          reject(signal.reason);
        });
      });
    return text.toUpperCase();
  }

  return {
    files,
    started,
    stopped,
    finish: () => finished.resolve(),
    async worker({ concurrency = 8, run = work } = {}): Promise<Bus> {
      const bus = await join();
      await serve({ handlers: [shout, recordedShout].map((task) => handle(task, run, concurrency)) }, { bus, files });
      return bus;
    },
    async client(about: Partial<Caller> = {}) {
      const [bus, giveUp] = [await join(), new AbortController()];
      const caller = { bus, files, tenant: 'lab', signal: giveUp.signal, ...about };
      function ask(text: string, task = shout): Promise<string> {
        const answer = call(caller, task, text);
        // A test may look at it only after it has failed.
        answer.catch(() => {});
        return answer;
      }
      return { bus, caller, ask, giveUp: () => giveUp.abort(new Error('gave up')) };
    },
  };
}
