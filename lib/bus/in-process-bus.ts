import { EventEmitter } from 'node:events';
import pLimit from 'p-limit';
import { defined, Shutdown } from '../errors.ts';
import { nameOf } from '../tasks/task.ts';
import type { Bus, Queue, Worker } from './bus.ts';
import { sharedRequests } from './shared-requests.ts';

const queueName = (queue: Queue) => `${nameOf(queue)}.${queue.resourceClass}`;

export function inProcessBus(): Bus {
  const workers = new Map<string, Worker>();
  const running = new Set<Promise<unknown>>();
  const events = new EventEmitter();
  const closing = new AbortController();

  return {
    request: sharedRequests(async (envelope, cancelled) => {
      const signal = AbortSignal.any([cancelled, closing.signal]);
      signal.throwIfAborted();
      const work = defined(workers.get(queueName(envelope)), `a worker for ${queueName(envelope)}`)(envelope, signal);
      running.add(work);
      const outcome = await work.finally(() => running.delete(work));
      if (!outcome) throw signal.reason;
      return outcome;
    }),
    async work(queue, concurrency, worker) {
      const turn = pLimit(concurrency);
      workers.set(
        queueName(queue),
        (envelope, signal) =>
          new Promise((resolve, reject) => {
            // A task that is cancelled in the queue does not wait for its turn to say so.
            const leave = () => resolve(undefined);
            signal.addEventListener('abort', leave);
            turn(() => {
              signal.removeEventListener('abort', leave);
              return signal.aborted ? undefined : worker(envelope, signal);
            }).then(resolve, reject);
          }),
      );
    },
    publish: (event) => void events.emit(`${event.tenant}.${event.studyId}`, event),
    listen(tenant, studyId, listener) {
      events.on(`${tenant}.${studyId}`, listener);
      return () => events.off(`${tenant}.${studyId}`, listener);
    },
    async close() {
      closing.abort(new Shutdown('Solido is stopping.'));
      await Promise.allSettled(running);
    },
  };
}
