import type { z } from 'zod';
import type { Work } from '../execution/class-basics.ts';

export const SERVICE_NAMES = ['planner', 'geometry', 'mlip', 'dft-input', 'qe-runner', 'analyzer', 'report'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** One kind of work that one service does. */
export interface Task<Input = unknown, Output = unknown> {
  service: ServiceName;
  verb: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /**
   * Set on tasks that cost enough to be recorded under their key; raise it whenever the handler's result changes.
   * Tasks without a version run every time, so they cannot go stale.
   */
  version?: number;
  /** The part of the input that decides the result, when the rest is only a hint. */
  identity?(input: Input): unknown;
  /** Whether this output would come again; one that the machine may have spoilt is handed back but not recorded. */
  isRepeatable?(output: Output): boolean;
  /** Set on tasks that go to a resource class by their size. The others all wait in the default class's queue. */
  demand?(input: Input): { work: Work; coreSeconds: number };
}

export const defineTask = <Input, Output>(task: Task<Input, Output>): Task<Input, Output> => task;

export const nameOf = ({ service, verb }: { service: string; verb: string }): string => `${service}.${verb}`;

export const DEFAULT_RESOURCE_CLASS = 'cpu';

/** The one tenant of an installation that has no accounts. */
export const LOCAL_TENANT = 'local';
