import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Interruption, Shutdown } from '#lib/errors.ts';
import { thisProcess } from '#lib/process-identity.ts';
import type { Outcome, Plan } from '#lib/tasks/planner.ts';
import type { TaskContext } from '#lib/tasks/service.ts';
import { log } from '#lib/telemetry/log.ts';
import type { Studies } from './records/studies.ts';

/** Also how soon a cancellation is noticed. */
const HEARTBEAT_MS = 500;

type Work = (plan: Plan, signal: AbortSignal, wallSeconds: () => number) => Promise<Outcome>;

/** Sees a study to its end: by running it under its lease, or by waiting for the planner that has the lease. */
export async function seeThrough(
  studies: Studies,
  id: string,
  leaseSeconds: number,
  context: TaskContext,
  work: Work,
): Promise<Outcome | null> {
  const holder = `${thisProcess}@${randomUUID()}`;
  const until = () => Date.now() + leaseSeconds * 1000;

  while (true) {
    const claimed = await studies.claim(id, holder, until());
    const study = await studies.find(id);
    if (!claimed) {
      if (study.status === 'cancelled') return null;
      if (study.outcome?.result.status === study.status) return study.outcome;
      context.progress('another process is running this study');
      await sleep(HEARTBEAT_MS, undefined, { signal: context.signal });
      continue;
    }

    const started = performance.now();
    const wallSeconds = () => study.wallSeconds + (performance.now() - started) / 1000;
    const lost = new AbortController();
    const over = new AbortController();
    // One beat at a time, since each waits for as long as the database is away.
    void (async () => {
      while (await sleep(HEARTBEAT_MS, true, { signal: over.signal }).catch(() => false)) {
        try {
          if (await studies.renew(id, holder, until(), wallSeconds())) continue;
          const isCancelled = (await studies.find(id)).status === 'cancelled';
          return lost.abort(
            isCancelled ? new Interruption('The study was cancelled.') : new Shutdown('Another planner has the study.'),
          );
        } catch (err) {
          log.warn({ err, id }, 'lease not renewed');
        }
      }
    })();
    let outcome: Outcome | undefined;
    try {
      outcome = await work(study.plan, AbortSignal.any([context.signal, lost.signal]), wallSeconds);
      return outcome;
    } catch (error) {
      if (!lost.signal.aborted) throw error;
    } finally {
      over.abort();
      await studies.release(id, holder, wallSeconds(), outcome);
    }
  }
}
