import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { RUN_LAYOUT, writePwInput } from '#lib/qe/pw-input.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { withoutCitations } from '#lib/study/citations.ts';
import { call } from '#lib/tasks/call.ts';
import { type Preview, planStudy } from '#lib/tasks/planner.ts';
import type { Folder } from '#lib/tasks/report.ts';
import { withServices } from '../client.ts';
import { describeChoices, describeUnderstanding, duration } from '../describe.ts';
import { type Asking, readQuestion } from '../question.ts';
import type { Invocation, Reply } from '../runtime.ts';
import { writeFiles } from '../write-files.ts';

export const plan = (invocation: Invocation, request: string, options: Asking & { inputs?: string }): Promise<Reply> =>
  withServices(invocation, 'plan', async (caller) => {
    const { plan, previews } = await call(caller, planStudy, await readQuestion(request, options, caller.files));
    const inputs = options.inputs ? await writeFirstInputs(previews, resolve(options.inputs), caller.files) : [];

    const coreSeconds = previews.reduce((sum, preview) => sum + preview.coreSeconds, 0);
    const { study, understood } = plan;
    const materials = plan.materials.map(({ name, formula, phase, symmetry, provenance }) => ({
      name,
      formula,
      phase,
      spaceGroup: symmetry.spaceGroup,
      provenance,
    }));
    const steps = previews.map(({ material, step, method, choices }) => ({ material, step, method, choices }));
    const text = [
      describeUnderstanding(plan, previews),
      stringify(study).trimEnd(),
      ...materials.map(({ name, provenance }) => `${name}: ${withoutCitations(provenance.join(' '))}`),
      ...previews.map(describeChoices),
      coreSeconds > 0
        ? `Estimated cost: about ${duration(coreSeconds)} of pw.x on one core, within a factor of a few.`
        : 'No pw.x run is needed.',
      ...inputs.map((path) => `Wrote ${path}`),
    ];
    return {
      json: {
        status: 'planned',
        study,
        understood,
        materials,
        steps,
        estimate: { coreSeconds: Math.round(coreSeconds) },
        inputs,
      },
      text: text.join('\n\n'),
    };
  });

/** Each has its pseudopotentials beside it, so that pw.x can be run on it in that folder. */
async function writeFirstInputs(previews: Preview[], destination: string, files: FileStore): Promise<string[]> {
  const folder: Folder = {};
  for (const [material, steps] of Map.groupBy(previews, (preview) => preview.material)) {
    const { step, firstInput } = steps.find((preview) => preview.firstInput) ?? {};
    if (!firstInput) continue;
    folder[`${material}/${step}.in`] = await files.put(writePwInput(firstInput));
    for (const { name, ref } of Object.values(firstInput.pseudopotentials))
      folder[`${material}/${RUN_LAYOUT.pseudoDir}/${name}`] = ref;
  }
  await writeFiles(destination, folder, files);
  return Object.keys(folder)
    .filter((path) => path.endsWith('.in'))
    .map((path) => join(destination, path));
}
