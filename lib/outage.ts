import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from './errors.ts';
import { log } from './telemetry/log.ts';

/** A server that Solido depends on does not answer, and may well do so again. */
export class Outage extends Failure {}

const NETWORK_FAULT =
  /\bE(CONN(REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|(HOST|NET)(UNREACH|DOWN))\b|socket hang up/;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;

/** Clients that wrap an error keep its code, or else its message. */
export const isNetworkFault = (error: unknown): boolean =>
  NETWORK_FAULT.test(`${(error as NodeJS.ErrnoException).code} ${causeOf(error)}`);

/** A host with several addresses fails with a code and no message. */
export const causeOf = (error: unknown): string =>
  (error as Error).message || String((error as NodeJS.ErrnoException).code);

const awaited = new Map<symbol, string>();

/** The outages that this process is waiting out. */
export const currentOutages = (): string[] => [...new Set(awaited.values())];

/**
 * Repeats an idempotent attempt for as long as it ends in an `Outage`. Waiting in place keeps what a task has in hand,
 * such as a finished calculation that only has to be stored. The signal ends the waiting, and never the first attempt.
 */
export async function patiently<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const waiter = Symbol();
  try {
    for (let delay = FIRST_DELAY_MS; ; delay = Math.min(2 * delay, LONGEST_DELAY_MS)) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof Outage)) throw error;
        if (!currentOutages().includes(error.message)) tell(`${error.message} Waiting for it.`);
        awaited.set(waiter, error.message);
        await sleep(delay * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  } finally {
    awaited.delete(waiter);
  }
}

/** A command has no log, and would seem to hang. */
function tell(news: string): void {
  if (log.level === 'silent') process.stderr.write(`${news}\n`);
  else log.warn(news);
}
