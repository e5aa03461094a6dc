import type { StudyEvent } from '#lib/wire/generated/solido/v1/event_pb.ts';
import { printable } from './terminal.ts';

/** Where lines cannot be redrawn, each calculation gets a new one at most this often. */
const LOG_INTERVAL_MS = 10_000;
const MOST_LIVE_LINES = 8;

/** Shows a study's events on standard error: what has ended stays, and what is running is redrawn below it. */
export function progressDisplay(out = process.stderr) {
  const started = performance.now();
  const active = new Map<string, { message: string; loggedAt: number }>();
  let liveLines = 0;

  const line = (label: string, message: string) =>
    printable(`${((performance.now() - started) / 1000).toFixed(1).padStart(7)} s  ${label}${label && ': '}${message}`);

  function draw(lasting?: string): void {
    const running = [...active].filter(([, { message }]) => message !== 'waiting');
    const waiting = active.size - running.length;
    const live = out.isTTY
      ? [
          ...running.slice(0, MOST_LIVE_LINES).map(([label, { message }]) => line(label, message)),
          ...(waiting > 0 ? [line('', `${waiting} more under way`)] : []),
        ]
      : [];
    const erase = liveLines > 0 ? `\x1b[${liveLines}A\x1b[J` : '';
    out.write(
      erase +
        [...(lasting ? [lasting] : []), ...live.map((text) => text.slice(0, (out.columns || 80) - 1))]
          .map((text) => `${text}\n`)
          .join(''),
    );
    liveLines = live.length;
  }

  return {
    show({ label, what }: StudyEvent): void {
      if (!what.case) return;
      if (what.case !== 'progress') {
        if (what.case === 'finished') active.delete(label);
        draw(line(label, what.case === 'finished' ? `done, ${what.value}` : what.value));
        return;
      }
      const loggedAt = active.get(label)?.loggedAt ?? -Infinity;
      const due = !out.isTTY && what.value !== 'waiting' && performance.now() - loggedAt > LOG_INTERVAL_MS;
      active.set(label, { message: what.value, loggedAt: due ? performance.now() : loggedAt });
      draw(due ? line(label, what.value) : undefined);
    },
    end(): void {
      active.clear();
      draw();
    },
  };
}
