import { classesServed, concurrencyOf, loadExecution, type ResourceClass } from '#lib/execution/classes.ts';
import { sweepScratch } from '#lib/execution/local/scratch.ts';
import { openExecutor } from '#lib/execution/open.ts';
import { type PwJob, probeEngine, runPw } from '#lib/tasks/qe-runner.ts';
import { handle, type ServiceFactory, type TaskContext } from '#lib/tasks/service.ts';
import { corePool } from './cores.ts';
import { findInstallation, type Installation } from './installation.ts';
import { mostUsefulRanks } from './layout.ts';
import type { Bench } from './part.ts';
import { runJob, versionClash } from './run.ts';
import { ranksWithin, sizeInClass, sizeOnCores } from './sizing.ts';

type Sizing = Pick<Bench, 'withSize' | 'hasMoreFor'>;

export const createService: ServiceFactory = async ({ config, files }) => {
  const [execution] = await Promise.all([loadExecution(config), sweepScratch(config)]);
  const cores = corePool(config.cores);
  let found: Promise<Installation> | undefined;
  const installation = () =>
    (found ??= findInstallation(config).catch((error) => {
      found = undefined;
      throw error;
    }));
  const localBin = async () => (await installation()).bin;

  async function sizing(job: PwJob, resourceClass: ResourceClass, { signal }: TaskContext): Promise<Sizing> {
    if (resourceClass.executor !== 'local') {
      const sizeOf = (attempt: number) => sizeInClass(job, resourceClass, attempt);
      return {
        withSize: (attempt, work) => work(sizeOf(attempt)),
        hasMoreFor: (failure, attempt) =>
          (failure === 'out-of-memory' && sizeOf(attempt + 1).memoryGiB > sizeOf(attempt).memoryGiB) ||
          (failure === 'deadline' && sizeOf(attempt + 1).seconds > sizeOf(attempt).seconds),
      };
    }
    const qe = await installation();
    if (qe.version !== job.engineVersion) throw versionClash(resourceClass.name, qe.version, job);
    const useful = qe.parallel ? Math.min(mostUsefulRanks(job), resourceClass.cores ?? config.cores) : 1;
    const most = ranksWithin(job, useful, process.constrainedMemory(), resourceClass.name);
    return {
      withSize: (_, work) =>
        cores.lend(most, signal, (ranks) => work(sizeOnCores(job, ranks, resourceClass.timeLimitMinutes))),
      hasMoreFor: () => false,
    };
  }

  const served = classesServed(execution, 'pw', config).map((resourceClass) => ({
    resourceClass,
    executor: openExecutor(resourceClass, { config, files }),
  }));
  return {
    handlers: [
      handle(probeEngine, async () => ({ version: execution.qeVersion ?? (await installation()).version })),
      ...served.map(({ resourceClass, executor }) => {
        const bench = { className: resourceClass.name, executor, files, localBin };
        const run = async (job: PwJob, context: TaskContext) =>
          runJob(job, { ...bench, ...(await sizing(job, resourceClass, context)) }, context);
        return { ...handle(runPw, run, concurrencyOf(resourceClass, config)), resourceClass: resourceClass.name };
      }),
    ],
    close: async () => void (await Promise.all(served.map(({ executor }) => executor.close()))),
  };
};
