import { Failure } from '#lib/errors.ts';
import { probeEngine, runPw } from '#lib/tasks/qe-runner.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { corePool } from './cores.ts';
import { findInstallation, type Installation } from './installation.ts';
import { mostUsefulRanks, poolsFor } from './layout.ts';
import { launchLocally } from './local-executor.ts';
import { runJob } from './run.ts';
import { inScratch, sweepScratch } from './scratch.ts';

export const createService: ServiceFactory = async ({ config, files }) => {
  await sweepScratch(config);
  const cores = corePool(config.cores);
  let found: Promise<Installation> | undefined;
  const installation = () =>
    (found ??= findInstallation(config).catch((error) => {
      found = undefined;
      throw error;
    }));

  return {
    handlers: [
      handle(probeEngine, async () => ({ version: (await installation()).version })),
      handle(
        runPw,
        async (job, context) => {
          const qe = await installation();
          if (qe.version !== job.engineVersion) {
            throw new Failure(
              `This runner has pw.x ${qe.version}, but the study uses ${job.engineVersion}. Give all runners one version.`,
            );
          }
          return cores.lend(qe.parallel ? mostUsefulRanks(job) : 1, context.signal, (ranks) =>
            inScratch(config, (folder) => {
              const layout = { folder, ranks, pools: poolsFor(ranks, job.irreducibleKPoints) };
              return runJob(
                job,
                {
                  folder,
                  files,
                  ranks,
                  launch: (launch) => launchLocally(qe.bin, { ...launch, ...layout }, context.signal),
                },
                context,
              );
            }),
          );
        },
        config.cores,
      ),
    ],
  };
};
