import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

// The shell holds one end of a pipe to us. When the pipe closes, for whatever reason, it ends the program: politely,
// so that a launcher such as mpirun can take its ranks along, then by force. `times` reports the CPU time used.
const TETHER = `
exec 3<&0
"$@" </dev/null 3<&- 4>&- 2>&1 &
program=$!
(read -r _ <&3; kill -TERM $program; sleep 5; kill -KILL 0) >/dev/null 2>&1 4>&- &
wait $program 2>/dev/null
code=$?
times >&4
trap '' TERM
kill -TERM 0
exit $code`;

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
  const ended = Promise.all([once(shell, 'exit'), text(shell.stdio[4] as Readable)]).then(([[code], times]) => {
    signal.removeEventListener('abort', release);
    const seconds = [...times.matchAll(/(\d+)m([\d.]+)s/g)].map(
      ([, minutes, rest]) => 60 * Number(minutes) + Number(rest),
    );
    return { exitCode: (code as number | null) ?? 137, cpuSeconds: seconds.reduce((sum, part) => sum + part, 0) };
  });
  return { output: shell.stdout as Readable, ended };
}
