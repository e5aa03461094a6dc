import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { z } from 'zod';
import type { Bus } from '../bus/bus.ts';
import { Rejection, SolidoError } from '../errors.ts';
import type { Handler } from '../tasks/service.ts';
import { nameOf } from '../tasks/task.ts';

/** From a rule's milliseconds to a relaxation's days. */
const SECONDS = [0.01, 0.1, 1, 10, 60, 600, 3600, 6 * 3600, 24 * 3600, 7 * 24 * 3600];

const Spent = z.object({ cpuSeconds: z.number().nonnegative() });
const Diagnosed = z.object({ diagnosis: z.object({ failure: z.string() }) });
const Named = z.object({ kind: z.string() });

function kindOf(error: unknown): string {
  if (!(error instanceof SolidoError)) return 'internal';
  return Named.safeParse(error).data?.kind ?? (error instanceof Rejection ? 'rejection' : 'failure');
}

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics() {
  const registry = new Registry();
  const registers = [registry];
  const duration = new Histogram({
    name: 'solido_task_duration_seconds',
    help: 'How long a worker had a task, by how it ended: done, failed or stopped.',
    labelNames: ['task', 'outcome'],
    buckets: SECONDS,
    registers,
  });
  const failures = new Counter({
    name: 'solido_task_failures_total',
    help: 'Tasks that failed, and calculations that were found to have failed.',
    labelNames: ['task', 'kind'],
    registers,
  });
  const coreSeconds = new Counter({
    name: 'solido_core_seconds_total',
    help: 'CPU time of finished calculations. A result from the cache adds nothing.',
    labelNames: ['tenant', 'task'],
    registers,
  });
  // Every process sees the same queues, so these are not to be summed over processes.
  const backlog = new Gauge({
    name: 'solido_queue_backlog',
    help: 'Tasks in a queue, waiting or running.',
    labelNames: ['task', 'class', 'state'],
    aggregator: 'max',
    registers,
  });
  const deadLetters = new Gauge({
    name: 'solido_dead_letters',
    help: 'Messages that were given up on, and are still kept.',
    aggregator: 'max',
    registers,
  });

  return {
    /** The same handler, with its work counted. */
    measured(handler: Handler): Handler {
      const task = nameOf(handler.task);
      const run: Handler['run'] = async (input, context) => {
        const end = duration.startTimer({ task });
        try {
          const output = await handler.run(input, context);
          const [spent, diagnosed] = [Spent.safeParse(output).data, Diagnosed.safeParse(output).data];
          if (spent) coreSeconds.inc({ tenant: context.tenant, task }, spent.cpuSeconds);
          if (diagnosed) failures.inc({ task, kind: diagnosed.diagnosis.failure });
          end({ outcome: 'done' });
          return output;
        } catch (error) {
          if (!context.signal.aborted) failures.inc({ task, kind: kindOf(error) });
          end({ outcome: context.signal.aborted ? 'stopped' : 'failed' });
          throw error;
        }
      };
      return { ...handler, run };
    },

    /** While the bus does not answer, the figures of its queues are left out rather than given as zero. */
    async collect(bus: Bus | undefined) {
      const load = await bus?.load?.();
      backlog.reset();
      deadLetters.remove({});
      for (const { queue, ...counts } of load?.queues ?? [])
        for (const [state, count] of Object.entries(counts))
          backlog.set({ task: nameOf(queue), class: queue.resourceClass, state }, count);
      if (load) deadLetters.set(load.deadLetters);
      return registry.getMetricsAsJSON();
    },
  };
}
