import { join } from 'node:path';
import { z } from 'zod';
import { readConfig } from '../../lib/config.ts';
import { neighbourFinder } from '../../lib/crystal/neighbours.ts';
import { apply } from '../../lib/crystal/vector.ts';
import { pythonWorkers } from '../../lib/python/bridge.ts';
import { buildMolecule, buildStructures, diffract } from '../../lib/tasks/building.ts';
import { createBuilders } from '../../services/geometry/building/handlers.ts';
import { buildEntry } from '../../services/geometry/library/build.ts';
import { chooseEntry } from '../../services/geometry/library/lookup.ts';

export const builders = createBuilders(readConfig({}));

async function run(task, input) {
  const handler = builders.handlers.find((each) => each.task === task);
  return task.output.parse(await handler.run(task.input.parse(input), { signal: new AbortController().signal }));
}

export const crystal = (formula, phase = undefined) => buildEntry(chooseEntry(formula, phase).entry);
export const build = (structure, operation, options = {}) => run(buildStructures, { structure, operation, options });
export const one = async (structure, operation, options = {}) =>
  (await build(structure, operation, options))[0].structure;
export const molecule = (text, smiles = false) => run(buildMolecule, { text, smiles });
export const pattern = (structure, options = {}) => run(diffract, { structure, options });

/** Type II order: alternate (111) planes of Ni point up and down. */
export function antiferromagneticNiO(moment = [0, 0, 1.7]) {
  const half = 4.17 / 2;
  return {
    lattice: [
      [2 * half, half, half],
      [half, 2 * half, half],
      [half, half, 2 * half],
    ],
    sites: [
      { element: 'Ni', position: [0, 0, 0], moment, label: 'Ni1' },
      { element: 'Ni', position: [0.5, 0.5, 0.5], moment: moment.map((part) => -part), label: 'Ni2' },
      { element: 'O', position: [0.25, 0.25, 0.25], label: 'O1' },
      { element: 'O', position: [0.75, 0.75, 0.75], label: 'O1' },
    ],
  };
}

export const names = (built) => built.map(({ name }) => name);
export const placeOf = ({ lattice }, site) => apply(site.position, lattice);

/** The sorted distances from an atom to its neighbours. */
export const shellOf = (structure, atom, cutoff) =>
  neighbourFinder(
    structure,
    cutoff,
  )(atom)
    .map(({ distance }) => distance)
    .sort((a, b) => a - b);

/** What the Python engines' ASE, pymatgen and gemmi make of the same question. */
export async function reference(name, argument) {
  const python = pythonWorkers(join(import.meta.dirname, 'reference.py'), readConfig({}));
  try {
    return await python.call(name, argument, z.any(), new AbortController().signal);
  } finally {
    await python.close();
  }
}
