import { join } from 'node:path';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { choosePotential, type Potential, runPotential } from '#lib/tasks/mlip.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { type InstalledPotential, install, potentialNamed } from './potentials.ts';

/** A worker takes over a second to load a model. A call that has waited twice that is worth another worker. */
const PATIENCE_MS = 3000;

/**
 * Past either limit a relaxation is returned as it is, unconverged. A potential can let a cell collapse, and the bonds
 * of a collapsed cell would fill the memory.
 */
const LIMITS = { steps: 300, volumeFactor: 5 };

/**
 * In bohr. Pairs and coordination numbers reach as far as in pw.x. Its triples reach 40 bohr, which costs 15 times as
 * much as 25 and changes silicon, iron and diamond by about 1 meV/atom and 0.05 GPa at most.
 */
const D3_CUTOFFS = { pairs: Math.sqrt(9000), triples: 25, coordination: 40 };

function requireUsable(potential: Potential, checksum: string, structure: Structure): void {
  if (checksum !== potential.checksum) {
    throw new Rejection(
      `The installed weights of ${potential.title} are not those that the study was planned with (checksum ` +
        `${potential.checksum.slice(0, 12)}, not ${checksum.slice(0, 12)}). Run the study anew to use them.`,
    );
  }
  const untrained = elementsOf(structure).filter((element) => !potential.elements.includes(element));
  if (untrained.length > 0) {
    throw new Rejection(`${potential.title} was not trained on ${untrained.join(', ')}. Calculate with DFT alone.`);
  }
}

export const createService: ServiceFactory = ({ config }) => {
  const workers = pythonWorkers(join(import.meta.dirname, 'engine/worker.py'), config, config.cores, PATIENCE_MS);
  const installed = new Map<string, InstalledPotential>();

  async function resolve(name: string): Promise<InstalledPotential> {
    const entry = potentialNamed(name);
    const found = installed.get(entry.name) ?? (await install(entry, config));
    installed.set(entry.name, found);
    return found;
  }

  return {
    handlers: [
      handle(choosePotential, async ({ name }) => (await resolve(name)).potential),
      handle(
        runPotential,
        async ({ potential: pinned, ...request }, { signal }) => {
          const { potential, adapter, weights } = await resolve(pinned.name);
          requireUsable(potential, pinned.checksum, request.structure);
          const model = { adapter, weights, folder: join(config.home, 'potentials', potential.checksum) };
          const job = { ...request, model, d3Cutoffs: D3_CUTOFFS, limits: LIMITS };
          return workers.call('run', job, runPotential.output, signal);
        },
        config.cores,
      ),
    ],
    close: workers.close,
  };
};
