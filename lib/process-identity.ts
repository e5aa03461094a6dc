import { hostname } from 'node:os';

export const thisProcess = `${process.pid}@${hostname()}`;

/** Whether a process is known to have ended. Nothing is known of one on another host. */
export function isGone(identity: string): boolean {
  const [pid, host] = identity.split('@');
  if (host !== hostname()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
