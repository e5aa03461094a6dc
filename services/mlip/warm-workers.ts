import { join } from 'node:path';
import { z } from 'zod';
import type { Config } from '#lib/config.ts';
import { Failure } from '#lib/errors.ts';
import { type PythonWorkers, pythonWorkers } from '#lib/python/bridge.ts';
import { BatchCrash, type BatchRunner } from './batcher.ts';
import { type Order, outcomesOf, type ReadyPotential, type Result, WORKER } from './engine-call.ts';
import { environmentOf } from './potentials.ts';
import type { Settings } from './settings.ts';

/** A worker takes over a second to load a model. A batch that has waited twice that is worth another worker. */
const PATIENCE_MS = 3000;

/** Runs batches in child processes that keep their model loaded: one for a GPU, or up to one for each core. */
export function warmWorkers(config: Config, settings: Settings) {
  const pools = new Map<string, PythonWorkers>();

  function runnerFor({ entry, weights, checksum }: ReadyPotential): BatchRunner<Order, Result> {
    const environment = environmentOf(entry, settings.cuda);
    const size = settings.cuda ? 1 : config.cores;
    const pool = pools.get(environment) ?? pythonWorkers(WORKER, config, size, PATIENCE_MS, environment);
    pools.set(environment, pool);
    const device = settings.cuda ? settings.device : 'cpu';
    const model = { adapter: entry.family.adapter, weights, folder: join(settings.folder, checksum), device };

    return ({ seal, signal }) =>
      pool.borrow(signal, async (call) => {
        // The batch stays open while the model loads.
        await call('load', model, z.null()).catch((error) => {
          if (!(error instanceof Failure)) throw error;
          throw new Failure(`${entry.title} could not be loaded from ${weights}. ${error.message}`);
        });
        return call('run', { model, jobs: seal().map(({ job }) => job) }, outcomesOf(entry)).catch((error) => {
          throw error instanceof Failure ? new BatchCrash(error) : error;
        });
      });
  }

  return { runnerFor, close: () => Promise.all([...pools.values()].map((pool) => pool.close())) };
}
