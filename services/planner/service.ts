import { loadExecution } from '#lib/execution/classes.ts';
import type { Caller } from '#lib/tasks/call.ts';
import {
  cancelStudy,
  listStudies,
  planStudy,
  reopenStudy,
  runStudy,
  showStudy,
  submitStudy,
} from '#lib/tasks/planner.ts';
import { handle, type ServiceFactory, type TaskContext } from '#lib/tasks/service.ts';
import { conduct } from './conduct.ts';
import { seeThrough } from './lease.ts';
import { plan } from './plan.ts';
import { openDatabase } from './records/database.ts';
import { studiesOf } from './records/studies.ts';

/** A running study mostly waits. */
const STUDIES_AT_ONCE = 256;

export const createService: ServiceFactory = async ({ config, files, bus, stopping }) => {
  const execution = await loadExecution(config);
  const database = await openDatabase(config, stopping);
  const studies = ({ tenant }: TaskContext) => studiesOf(database, tenant);
  const callerFor = ({ tenant, signal }: TaskContext): Caller => ({ bus, files, tenant, signal, execution });
  const summary = async (id: string, context: TaskContext) => submitStudy.output.parse(await studies(context).find(id));

  return {
    handlers: [
      handle(planStudy, (question, context) => plan(question, callerFor(context))),
      handle(submitStudy, async ({ id, plan, destination }, context) => {
        await studies(context).create(id, plan, destination);
        return summary(id, context);
      }),
      handle(
        runStudy,
        ({ id }, context) =>
          seeThrough(studies(context), id, config.ackWaitSeconds, context, (plan, signal, wallSeconds) =>
            conduct(plan, { ...callerFor(context), signal, studyId: id }, wallSeconds),
          ),
        STUDIES_AT_ONCE,
      ),
      handle(listStudies, ({ limit }, context) => studies(context).list(limit)),
      handle(showStudy, async ({ id }, context) => showStudy.output.parse(await studies(context).find(id))),
      handle(cancelStudy, async ({ id }, context) => {
        await studies(context).cancel(id);
        return summary(id, context);
      }),
      handle(reopenStudy, async ({ id }, context) => {
        await studies(context).reopen(id);
        return summary(id, context);
      }),
    ],
    close: () => database.destroy(),
  };
};
