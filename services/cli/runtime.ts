import type { Config } from '#lib/config.ts';
import type { Connection } from '#lib/tasks/service.ts';
import type { ServiceName } from '#lib/tasks/task.ts';

/** What the composition root lends the commands. */
export interface Runtime {
  /** Naming the services that are `needed` saves starting the others. */
  connect(config: Config, signal?: AbortSignal, needed?: readonly ServiceName[]): Promise<Connection>;
  migrate(config: Config): Promise<void>;
  serve(services: string[], config: Config, signal: AbortSignal): Promise<void>;
}

export interface Invocation {
  runtime: Runtime;
  config: Config;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
}

export const EXIT_CODES = { verified: 0, failed: 1, rejected: 2, unverified: 3, interrupted: 130 } as const;

/** What a command has to say, in both forms. */
export interface Reply {
  json: unknown;
  text: string;
  exitCode?: number;
}
