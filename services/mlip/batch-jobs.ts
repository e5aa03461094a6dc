import { hash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ensureEngine } from '#lib/engines/install.ts';
import { defined, Failure } from '#lib/errors.ts';
import type { ResourceClass } from '#lib/execution/classes.ts';
import { type BatchJob, ExecutionFailure, type JobReport } from '#lib/execution/executor.ts';
import { openExecutor } from '#lib/execution/open.ts';
import { BRIDGE, readReply } from '#lib/python/bridge.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { ServiceResources } from '#lib/tasks/service.ts';
import { BatchCrash, type BatchRunner } from './batcher.ts';
import { type Order, outcomesOf, type ReadyPotential, type Result, WORKER } from './engine-call.ts';
import type { PotentialEntry } from './entry.ts';
import { environmentOf } from './potentials.ts';
import type { Device } from './settings.ts';

/** A job takes many seconds to start, so it is worth waiting this long for more structures. */
const GATHERING_MS = 1000;

type JobClass = Exclude<ResourceClass, { executor: 'local' }>;
type Resources = Pick<ServiceResources, 'config' | 'files'>;

async function stageEngine(files: FileStore): Promise<Record<string, FileRef>> {
  const scripts = (await readdir(dirname(WORKER))).filter((name) => name.endsWith('.py'));
  const paths = [BRIDGE, ...scripts.map((name) => join(dirname(WORKER), name))];
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [basename(path), await files.putFile(path)])));
}

/** The job stays to be adopted until each task that still waits for it has recorded its result. */
async function releaseAfter(orders: Order[], release: () => Promise<void>): Promise<void> {
  const waiting = new Set(orders.map(({ context }) => context).filter(({ signal }) => !signal.aborted));
  if (waiting.size === 0) return release();
  for (const context of waiting) {
    context.afterwards(async () => {
      waiting.delete(context);
      if (waiting.size === 0) await release();
    });
  }
}

/** Runs each batch as one job of the class, which is given the engine's code and the weights. */
export function batchJobs(resourceClass: JobClass, wanted: Device, { config, files }: Resources) {
  const { cores, memoryGiB, gpus, timeLimitMinutes } = resourceClass;
  const executor = openExecutor(resourceClass, { config, files });
  const turn = pLimit(resourceClass.concurrency);
  const device = gpus > 0 ? wanted : 'cpu';

  async function describe({ entry, weights, checksum }: ReadyPotential, orders: Order[]): Promise<BatchJob> {
    const model = { adapter: entry.family.adapter, weights: 'weights.pt', folder: '.', device };
    const request = { name: 'run', argument: { model, jobs: orders.map(({ job }) => job) } };
    return {
      key: hash('sha256', orders.map(({ context }) => context.key).join()),
      attempt: 1,
      inputs: {
        ...(await stageEngine(files)),
        [model.weights]: (await files.has(checksum)) ? checksum : await files.putFile(weights),
        'request.json': await files.put(JSON.stringify(request)),
      },
      commands: [{ argv: ['python', '-s', basename(WORKER), 'request.json', 'reply.json'], log: 'worker.log' }],
      // Importing torch and fairchem needs a user's name and a folder to write to, which a pod may lack.
      env: { OMP_NUM_THREADS: String(cores), PYTHONUTF8: '1', USER: 'solido', FAIRCHEM_CACHE_DIR: '.' },
      localBin: async () => join(await ensureEngine(environmentOf(entry, device !== 'cpu'), config), 'bin'),
      outputs: ['reply.json', 'worker.log'],
      resources: { cores, memoryGiB, gpus, seconds: 60 * timeLimitMinutes },
    };
  }

  async function outcomesIn({ exitCode, outputs }: JobReport, entry: PotentialEntry) {
    const read = async (name: string) => (outputs[name] ? String(await files.read(outputs[name])) : '');
    if (exitCode === 0) return readReply(await read('reply.json'), outcomesOf(entry));
    const failure = new Failure(
      `The job for ${entry.title} in the resource class ${resourceClass.name} ended with status ${exitCode}. ` +
        `The "python" on its PATH must be that of the environment "${entry.family.environment}". ` +
        (await read('worker.log')).slice(-500).trim(),
    );
    // Only a signal can have come from a structure; the engine reports all else for each one.
    throw exitCode > 128 ? new BatchCrash(failure) : failure;
  }

  async function run(potential: ReadyPotential, orders: Order[], signal: AbortSignal): Promise<(Result | Error)[]> {
    // In any order the same tasks make the same job, which a successor then adopts.
    const sorted = orders.toSorted((one, other) => one.context.key.localeCompare(other.context.key));
    const onStatus = (status: string) => {
      for (const { context } of orders) context.progress(status);
    };
    const result = await executor.run(await describe(potential, sorted), { signal, onStatus }).catch((error) => {
      const isTooLarge = error instanceof ExecutionFailure && ['out-of-memory', 'deadline'].includes(error.kind);
      throw isTooLarge ? new BatchCrash(error) : error;
    });
    const outcomes = await outcomesIn(result, potential.entry).catch(async (error) => {
      await result.release();
      throw error;
    });
    const succeeded = sorted.filter((_, index) => !(outcomes[index] instanceof Error));
    await releaseAfter(succeeded, () => result.release());
    return orders.map((order) => defined(outcomes[sorted.indexOf(order)]));
  }

  const runnerFor =
    (potential: ReadyPotential): BatchRunner<Order, Result> =>
    async ({ seal, signal }) => {
      await sleep(GATHERING_MS);
      return turn(() => run(potential, seal(), signal));
    };
  return { runnerFor, close: () => executor.close() };
}
