import type { StudyEvent } from '../wire/generated/solido/v1/event_pb.ts';
import type { TaskEnvelope, TaskOutcome } from '../wire/generated/solido/v1/task_pb.ts';

/** Returns nothing when it was stopped before the work was done, and another worker should take the task. */
export type Worker = (envelope: TaskEnvelope, signal: AbortSignal) => Promise<TaskOutcome | undefined>;

export interface Queue {
  service: string;
  verb: string;
  /** The kind of machine that the task needs. Each has its own queue. */
  resourceClass: string;
}

export interface Load {
  queues: { queue: Queue; waiting: number; running: number }[];
  deadLetters: number;
}

/** Carries tasks to workers at least once, and events to whoever listens. */
export interface Bus {
  /**
   * Queues the task, or joins it if its key is already queued or running, and waits for the outcome.
   * Aborting the signal cancels the task.
   */
  request(envelope: TaskEnvelope, signal: AbortSignal): Promise<TaskOutcome>;
  work(queue: Queue, concurrency: number, worker: Worker): Promise<void>;
  publish(event: StudyEvent): void;
  /** Returns the function that stops listening. */
  listen(tenant: string, studyId: string, listener: (event: StudyEvent) => void): () => void;
  /** Stops this process's workers and waits for them. What they held is left for others. */
  close(): Promise<void>;

  // The rest is for a bus between processes.
  /** Takes no more tasks, and waits for those in hand from the queues that are worth it. */
  drain?(isWorthWaitingFor: (queue: Queue) => boolean): Promise<void>;
  isConnected?(): boolean;
  /** Undefined while the server does not answer. */
  load?(): Promise<Load | undefined>;
}
