import { join } from 'node:path';
import type { Config } from '#lib/config.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { buildMolecule, buildStructures, diffract } from '#lib/tasks/building.ts';
import { handle, type Service } from '#lib/tasks/service.ts';

export function createBuilders(config: Config): Required<Service> {
  const rdkit = pythonWorkers(join(import.meta.dirname, 'molecule/rdkit_engine.py'), config, 1, 0, 'molecules');
  const icet = pythonWorkers(join(import.meta.dirname, 'sqs/icet_engine.py'), config, config.cores, 5000, 'icet');
  return {
    handlers: [
      handle(buildStructures, async ({ structure, operation, options }, { signal }) =>
        (await import('./build.ts')).build(structure, operation, options, { rdkit, icet, signal }),
      ),
      handle(buildMolecule, async ({ text, smiles }, { signal }) => {
        const [{ findMolecule }, { inBox }] = await Promise.all([
          import('./molecule/find.ts'),
          import('./molecule/box.ts'),
        ]);
        return inBox(await findMolecule(text, smiles, { rdkit, icet, signal }));
      }),
      handle(diffract, async ({ structure, options }) =>
        (await import('./xrd/pattern.ts')).powderPattern(structure, options),
      ),
    ],
    async close() {
      await Promise.all([rdkit.close(), icet.close()]);
    },
  };
}
