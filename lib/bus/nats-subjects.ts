import type { Queue } from './bus.ts';

export const TASK_STREAM = 'SOLIDO_TASKS';

export const subjects = {
  allTasks: 'solido.task.>',
  queue: ({ service, verb, resourceClass }: Queue) => `solido.task.${service}.${verb}.${resourceClass}`,
  task: (task: Queue & { key: string }) => `${subjects.queue(task)}.${task.key}`,
  outcome: (key: string) => `solido.outcome.${key}`,
  cancel: (key: string) => `solido.cancel.${key}`,
  holder: (message: string) => `solido.holder.${message}`,
  excuse: (message: string) => `solido.excuse.${message}`,
  deadLetter: (subject: string) => `solido.dead.${subject}`,
  event: (tenant: string, studyId: string) => `solido.event.${tenant}.${studyId}`,
};

export const consumerName = ({ service, verb, resourceClass }: Queue): string => `${service}_${verb}_${resourceClass}`;
