import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { ensureEngine } from '#lib/engines/install.ts';
import { Interruption } from '#lib/errors.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { planStudy, reopenStudy, runStudy, submitStudy } from '#lib/tasks/planner.ts';
import { withServices } from '../client.ts';
import { describeResult, describeUnderstanding } from '../describe.ts';
import { progressDisplay } from '../progress.ts';
import { type Asking, readQuestion } from '../question.ts';
import { EXIT_CODES, type Invocation, type Reply } from '../runtime.ts';
import { prepareDestination, writeStudyFolder } from '../study-folder.ts';
import { say } from '../terminal.ts';

const newStudyId = () =>
  `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${randomBytes(4).toString('hex')}`;

const usualDestination = ({ config }: Invocation, id: string) => join(config.data, 'studies', id);

export const run = (invocation: Invocation, request: string, options: Asking & { out?: string }): Promise<Reply> =>
  withServices(invocation, 'run', async (caller) => {
    const { plan, previews } = await call(caller, planStudy, await readQuestion(request, options, caller.files));
    const id = newStudyId();
    const destination = resolve(options.out ?? usualDestination(invocation, id));
    await prepareDestination(destination);
    say(describeUnderstanding(plan, previews));

    // The install is not part of the study's time, and its progress would disturb the study's.
    const { config } = invocation;
    if (!config.natsUrl && !config.executionFile && previews.some(({ firstInput }) => firstInput)) {
      if (!config.qeBin) await ensureEngine('qe', config);
      await ensureEngine('python', config);
    }
    await call(caller, submitStudy, { id, plan, destination });
    return follow(caller, id, destination);
  });

export const resume = (invocation: Invocation, id: string, { out }: { out?: string }): Promise<Reply> =>
  withServices(invocation, 'resume', async (caller) => {
    const study = await call(caller, reopenStudy, { id });
    const destination = resolve(out ?? study.destination ?? usualDestination(invocation, id));
    await prepareDestination(destination);
    return follow(caller, id, destination);
  });

async function follow(caller: Caller, id: string, destination: string): Promise<Reply> {
  say(`Study ${id}`);
  const display = progressDisplay();
  const stopListening = caller.bus.listen(caller.tenant, id, display.show);
  const stopped = (how: string) =>
    new Interruption(`Study ${id} was ${how}. Finished calculations are kept: "solido resume ${id}" continues it.`);
  const outcome = await call({ ...caller, studyId: id }, runStudy, { id })
    .catch((error) => Promise.reject(caller.signal.aborted ? stopped('interrupted') : error))
    .finally(() => {
      stopListening();
      display.end();
    });
  if (!outcome) throw stopped('cancelled');

  const { result, folder } = outcome;
  await writeStudyFolder(destination, folder, caller);
  return {
    json: result,
    text: `\n${describeResult(result)}\nReport: ${join(destination, 'report.html')}`,
    exitCode: EXIT_CODES[result.status],
  };
}
