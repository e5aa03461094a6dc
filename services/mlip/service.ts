import { setTimeout as sleep } from 'node:timers/promises';
import { Rejection } from '#lib/errors.ts';
import { classesServed, loadExecution, type ResourceClass } from '#lib/execution/classes.ts';
import { choosePotential, chooseTheory, runPotential } from '#lib/tasks/mlip.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { batchJobs } from './batch-jobs.ts';
import { Batcher } from './batcher.ts';
import { jobFor, type Order, type ReadyPotential, type Result } from './engine-call.ts';
import type { PotentialEntry } from './entry.ts';
import { environmentOf, potentialNamed } from './potentials.ts';
import { readSettings } from './settings.ts';
import { theoryFor } from './theory.ts';
import { warmWorkers } from './warm-workers.ts';
import { checksumOf, findWeights } from './weights.ts';

/** The most atoms in a batch. Past about this many a core gains nothing more, and other cores should get the rest. */
const BATCH_ATOMS = { cpu: 64, gpu: 1000 };

/** How many tasks are held for each worker or job, to make batches of. */
const TASKS_HELD = { cpu: 8, gpu: 64 };

/** A warm worker would otherwise leave with the first of several tasks that were sent together. */
const GATHERING_MS = 100;

export const createService: ServiceFactory = async ({ config, files }) => {
  const settings = readSettings(config);
  const workers = warmWorkers(config, settings);
  const named = (name: string) => potentialNamed(name, settings, config);

  async function ready(entry: PotentialEntry, cuda = settings.cuda, signal?: AbortSignal): Promise<ReadyPotential> {
    const weights = await findWeights(entry, environmentOf(entry, cuda), config, signal);
    return { entry, weights, checksum: await checksumOf(weights, settings) };
  }

  function serveClass(resourceClass: ResourceClass) {
    const isLocal = resourceClass.executor === 'local';
    const engine = isLocal ? workers : batchJobs(resourceClass, settings.device, { config, files });
    const scale = isLocal && !settings.cuda ? 'cpu' : 'gpu';
    const places = isLocal ? (settings.cuda ? 2 : config.cores) : resourceClass.concurrency;
    const batcher = new Batcher<Order, Result>(BATCH_ATOMS[scale]);
    const handler = handle(
      runPotential,
      async (request, context) => {
        const entry = await named(request.potential.name);
        const job = jobFor(entry, request);
        const potential = await ready(entry, isLocal && settings.cuda, context.signal);
        requireSameWeights(potential, request.potential.checksum);
        // Tenants do not share a batch, so none waits for another's slowest relaxation.
        const group = JSON.stringify([context.tenant, entry.name, potential.checksum]);
        const atoms = request.structure.sites.length;
        const run = engine.runnerFor(potential);
        return batcher.submit(
          group,
          { job, context },
          atoms,
          (batch) => sleep(GATHERING_MS).then(() => run(batch)),
          context.signal,
        );
      },
      places * TASKS_HELD[scale],
    );
    return { handler: { ...handler, resourceClass: resourceClass.name }, close: engine.close };
  }

  const served = classesServed(await loadExecution(config), 'mlip', config).map(serveClass);
  return {
    handlers: [
      handle(choosePotential, async ({ name }, { signal }) => {
        const entry = await named(name);
        const { checksum } =
          entry.weights.kind === 'packaged' ? entry.weights : await ready(entry, settings.cuda, signal);
        const { title, elements, family } = entry;
        return { name: entry.name, title, citation: family.citation, checksum, elements };
      }),
      handle(chooseTheory, async (request) => theoryFor(await named(request.potential), request)),
      ...served.map(({ handler }) => handler),
    ],
    async close() {
      await Promise.all(served.map(({ close }) => close()));
    },
  };
};

function requireSameWeights({ entry, checksum }: ReadyPotential, pinned: string): void {
  if (checksum === pinned) return;
  throw new Rejection(
    `The installed weights of ${entry.title} are not those that the study was planned with (checksum ` +
      `${checksum.slice(0, 12)}, not ${pinned.slice(0, 12)}). Run the study anew to use them.`,
  );
}
