import { call } from '#lib/tasks/call.ts';
import { cancelStudy, listStudies, type StudySummary, showStudy } from '#lib/tasks/planner.ts';
import { withServices } from '../client.ts';
import { describeResult } from '../describe.ts';
import type { Invocation, Reply } from '../runtime.ts';
import { table } from '../terminal.ts';

const rowOf = ({ id, status, title }: StudySummary) => [id, status, title.replace(/\s+/g, ' ').slice(0, 100)];

export const list = (invocation: Invocation, limit: number): Promise<Reply> =>
  withServices(invocation, 'list', async (caller) => {
    const studies = await call(caller, listStudies, { limit });
    return { json: studies, text: studies.length > 0 ? table(studies.map(rowOf)) : 'There are no studies yet.' };
  });

export const status = (invocation: Invocation, id: string): Promise<Reply> =>
  withServices(invocation, 'status', async (caller) => {
    const { outcome, ...study } = await call(caller, showStudy, { id });
    const result = outcome?.result.status === study.status ? outcome.result : undefined;
    const more = result
      ? `${describeResult(result)}\nFolder: ${study.destination}`
      : `"solido resume ${id}" ${study.status === 'running' ? 'waits for' : 'continues'} it.`;
    return { json: { ...study, result }, text: `${table([rowOf(study)])}\n\n${more}` };
  });

export const cancel = (invocation: Invocation, id: string): Promise<Reply> =>
  withServices(invocation, 'cancel', async (caller) => {
    const study = await call(caller, cancelStudy, { id });
    return {
      json: study,
      text:
        study.status === 'cancelled' ? `Study ${id} is cancelled.` : `Study ${id} had already ended, ${study.status}.`,
    };
  });
