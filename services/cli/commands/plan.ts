import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { type PwInput, RUN_LAYOUT, writePwInput } from '#lib/qe/pw-input.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { withoutCitations } from '#lib/study/citations.ts';
import { call } from '#lib/tasks/call.ts';
import { planStudy } from '#lib/tasks/planner.ts';
import { withServices } from '../client.ts';
import { describeChoices, describeUnderstanding, duration } from '../describe.ts';
import { type Asking, readQuestion } from '../question.ts';
import type { Invocation, Reply } from '../runtime.ts';

export const plan = (invocation: Invocation, request: string, options: Asking & { inputs?: string }): Promise<Reply> =>
  withServices(invocation, 'plan', async (caller) => {
    const { plan, previews } = await call(caller, planStudy, await readQuestion(request, options, caller.files));
    const inputs: string[] = [];
    for (const { name } of plan.materials) {
      const first = previews.find(({ material, firstInput }) => material === name && firstInput);
      if (options.inputs && first?.firstInput)
        inputs.push(await writeRunnable(first.firstInput, resolve(options.inputs, name), first.step, caller.files));
    }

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

/** With its pseudopotentials beside it, so that pw.x can be run on it in that folder. */
async function writeRunnable(input: PwInput, folder: string, stem: string, files: FileStore): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (const { name, ref } of Object.values(input.pseudopotentials))
    await files.copyTo(ref, join(folder, RUN_LAYOUT.pseudoDir, name));
  const path = join(folder, `${stem}.in`);
  await writeFile(path, writePwInput(input));
  return path;
}
