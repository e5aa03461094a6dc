import { readConfig } from '../../lib/config.ts';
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
