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
  /** A PostgreSQL database for the records, in place of SQLite in `data`. */
  databaseUrl: string | undefined;
  /** An S3 bucket for the files, in place of a folder in `data`. */
  filesUrl: string | undefined;
  /** The YAML file that says where calculations run. Without one, they are child processes. */
  executionFile: string | undefined;
  /** The resource classes whose tasks this process takes; by default all. */
  classes: string[] | undefined;
  /** Where a server offers /metrics, /healthz and /readyz, as HOST:PORT. */
  monitorAddress: string | undefined;
  /** Whether structure databases, model hubs and language models are out of bounds. */
  offline: boolean;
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
    databaseUrl: env.SOLIDO_DATABASE_URL || undefined,
    filesUrl: env.SOLIDO_FILES_URL || undefined,
    executionFile: env.SOLIDO_EXECUTION ? resolve(env.SOLIDO_EXECUTION) : undefined,
    classes: env.SOLIDO_CLASSES ? env.SOLIDO_CLASSES.split(',').map((name) => name.trim()) : undefined,
    monitorAddress: env.SOLIDO_MONITOR || undefined,
    offline: !['', '0', undefined].includes(env.SOLIDO_OFFLINE),
    ackWaitSeconds: Number(env.SOLIDO_ACK_WAIT_SECONDS) || 20,
    qeBin: env.SOLIDO_QE_BIN ? resolve(env.SOLIDO_QE_BIN) : undefined,
  };
}
