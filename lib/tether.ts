import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

// The shell holds one end of a pipe to us. When the pipe closes, for whatever reason, it ends the program: politely,
// so that a launcher such as mpirun can take its ranks along, then by force. It reports the exit code and the
// CPU time on descriptor 4, since it ends by killing its whole group, itself included.
const TETHER = `
exec 3<&0
"$@" </dev/null 3<&- 4>&- 2>&1 &
program=$!
(read -r _ <&3; kill -TERM $program; sleep 5; kill -KILL 0) >/dev/null 2>&1 4>&- &
wait $program 2>/dev/null
code=$?
trap '' PIPE
echo $code >&4
times >&4
kill -KILL 0`;

/** Adds up what a shell's `times` printed. */
export const cpuSecondsIn = (report: string): number =>
  [...report.matchAll(/(\d+)m\s*([\d.]+)s/g)].reduce(
    (sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest),
    0,
  );

export interface Tethered {
  /** Standard output and error together. */
  output: Readable;
  ended: Promise<{ exitCode: number; cpuSeconds: number }>;
}

/** Starts a program that ends when the signal aborts or this process dies, even by SIGKILL. */
export function spawnTethered(
  command: string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'>,
  signal: AbortSignal,
): Tethered {
  signal.throwIfAborted();
  const shell = spawn('/bin/sh', ['-c', TETHER, 'solido-tether', ...command], {
    ...options,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'ignore', 'pipe'],
  });
  const release = () => shell.stdin?.destroy();
  signal.addEventListener('abort', release);
  const ended = Promise.all([once(shell, 'exit'), text(shell.stdio[4] as Readable)]).then(([, report]) => {
    signal.removeEventListener('abort', release);
    return { exitCode: Number.parseInt(report || '137', 10), cpuSeconds: cpuSecondsIn(report) };
  });
  return { output: shell.stdout as Readable, ended };
}
