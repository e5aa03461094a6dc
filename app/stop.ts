import { once } from 'node:events';

export interface Stop {
  /** Take no more tasks, and end when those in hand are done. */
  soon: AbortSignal;
  /** Hand them back, and end. */
  now: AbortSignal;
}

export const aborted = (signal: AbortSignal): Promise<unknown> =>
  signal.aborted ? Promise.resolve() : once(signal, 'abort');

/** SIGTERM allows a grace period. Ctrl-C does not, nor does a supervisor that was killed, which leaves nothing running. */
export function stopOn(anySignal: AbortSignal): Stop {
  const now = new AbortController();
  const hurry = () => now.abort(anySignal.reason);
  for (const name of ['SIGINT', 'SIGHUP']) process.on(name, hurry);
  if (process.send) process.once('disconnect', hurry);
  if (anySignal.aborted || (process.send && !process.connected)) hurry();
  return { soon: AbortSignal.any([anySignal, now.signal]), now: now.signal };
}
