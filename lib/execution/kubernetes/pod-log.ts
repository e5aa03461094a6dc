import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../../telemetry/log.ts';
import { type Api, reasonOf } from './api.ts';
import { CONTAINERS } from './manifest.ts';

const RETRY_MS = 1000;

export interface LogFollowing {
  /** The path of the pod in the API. */
  pod: string;
  onLine(line: string): void;
  hasEnded(): boolean;
  signal: AbortSignal;
}

/** Passes on each line of the main container once, through any number of broken connections. Never rejects. */
export async function followLog(api: Api, { pod, onLine, hasEnded, signal }: LogFollowing): Promise<void> {
  // A log can be resumed only at a whole second, and several lines can bear one time.
  const last = { time: '', lines: 0 };
  while (!signal.aborted) {
    const isWhole = hasEnded();
    let resuming = last.time !== '';
    let repeated = 0;
    try {
      const since = resuming && { sinceTime: last.time.replace(/\.\d+/, '') };
      const query = { container: CONTAINERS.main, follow: 'true', timestamps: 'true', ...since };
      for await (const stamped of api.lines(`${pod}/log`, query, signal)) {
        // A carriage return breaks a line after it was stamped.
        const [, time = last.time, line = ''] = /^(?:(\d{4}-\d\d-\d\dT\S+) )?(.*)$/s.exec(stamped) ?? [];
        if (resuming && (time < last.time || (time === last.time && repeated++ < last.lines))) continue;
        resuming = false;
        last.lines = time === last.time ? last.lines + 1 : 1;
        last.time = time;
        onLine(line);
      }
      if (isWhole || hasEnded()) return;
    } catch (error) {
      if (!signal.aborted) log.debug({ pod, reason: reasonOf(error) }, 'the log broke off');
    }
    await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
  }
}
