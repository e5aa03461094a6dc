import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';

/** In clock ticks since boot: field 22 of proc_pid_stat(5). Undefined where the system does not say. */
function startOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19];
  } catch {
    return undefined;
  }
}

/** A container that restarts has the same host name and the same process ids, so the time of the start counts too. */
export const thisProcess = `${process.pid}@${hostname()}@${startOf(process.pid) ?? ''}`;

/** Whether a process is known to have ended. Nothing is known of one on another host. */
export function isGone(identity: string): boolean {
  const [pid, host, start] = identity.split('@');
  if (host !== hostname()) return false;
  const presentStart = startOf(Number(pid));
  if (start && presentStart) return start !== presentStart;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
