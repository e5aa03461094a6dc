import type { Bus } from '../bus/bus.ts';
import type { Config } from '../config.ts';
import type { FileStore } from '../store/file-store.ts';
import type { Task } from './task.ts';

export interface TaskContext {
  key: string;
  tenant: string;
  /** Aborts when the task is cancelled or the process is stopping. */
  signal: AbortSignal;
  /** Tells whoever watches the study how far the task has come. */
  progress(message: string): void;
  /** Leaves a piece of cleaning up for when the task's result has been recorded. */
  afterwards(cleanUp: () => Promise<void>): void;
}

/** A handler is idempotent: delivery is at least once. */
export interface Handler<Input = unknown, Output = unknown> {
  task: Task<Input, Output>;
  run(input: Input, context: TaskContext): Promise<Output> | Output;
  /** How many of these tasks one process takes at a time. */
  concurrency: number;
  /** Whose queue it takes them from. A task with a `demand` has one handler for each class that is served. */
  resourceClass?: string;
}

export function handle<Input, Output>(
  task: Task<Input, Output>,
  run: (input: Input, context: TaskContext) => Promise<NoInfer<Output>> | NoInfer<Output>,
  concurrency = 16,
): Handler<Input, Output> {
  return { task, run, concurrency };
}

export interface ServiceResources {
  config: Config;
  files: FileStore;
  bus: Bus;
  /** Aborts when the process stops, and so ends any waiting for a server that is away. */
  stopping?: AbortSignal;
}

export interface Connection extends Pick<ServiceResources, 'bus' | 'files'> {
  close(): Promise<void>;
}

export interface Service {
  handlers: Handler[];
  close?(): Promise<void> | void;
}

/** Each service's `service.ts` exports one as `createService`. It returns at once, and loads what is heavy on need. */
export type ServiceFactory = (resources: ServiceResources) => Service | Promise<Service>;
