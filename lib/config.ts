import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';

export interface Config {
  /** Installed engines. */
  home: string;
  /** Records, cache and scratch. */
  data: string;
  /** How many cores this process may keep busy. */
  cores: number;
  /** When set, the services are other processes behind this NATS server. */
  natsUrl: string | undefined;
  /** How long a silent worker keeps its claim on a task. */
  ackWaitSeconds: number;
  /** The folder with the user's own pw.x, when the packaged one is not wanted. */
  qeBin: string | undefined;
}

/** The folder that holds package.json. */
export const projectRoot = resolve(import.meta.dirname, '..');

export function readConfig(overrides: { cores?: number } = {}, env = process.env): Config {
  const home = resolve(env.SOLIDO_HOME || join(homedir(), '.solido'));
  return {
    home,
    data: resolve(env.SOLIDO_DATA || join(home, 'data')),
    cores: overrides.cores ?? availableParallelism(),
    natsUrl: env.SOLIDO_NATS_URL || undefined,
    ackWaitSeconds: Number(env.SOLIDO_ACK_WAIT_SECONDS) || 20,
    qeBin: env.SOLIDO_QE_BIN ? resolve(env.SOLIDO_QE_BIN) : undefined,
  };
}
