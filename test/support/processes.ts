import { execFileSync } from 'node:child_process';
import { until } from './waiting.ts';

export interface Process {
  pid: number;
  parent: number;
  command: string;
}

/** Without zombies, which have ended and only wait for a container's first process to collect them. */
function living(): Process[] {
  return execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .flatMap((line) => {
      const [, pid, parent, state, command] = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line) ?? [];
      return pid && !state.startsWith('Z') ? { pid: Number(pid), parent: Number(parent), command } : [];
    });
}

export function descendantsOf(pid: number, all = living()): Process[] {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export async function untilGone(processes: { pid: number }[]): Promise<void> {
  const left = () => living().filter(({ pid }) => processes.some((other) => other.pid === pid));
  await until('processes to end', () => left().length === 0, 30).catch(() => {
    throw new Error(`Still running: ${JSON.stringify(left(), null, 2)}`);
  });
}
