import { Rejection } from '#lib/errors.ts';
import type { Method, MethodRequest } from '#lib/study/method.ts';
import { Study, type Understanding } from '#lib/study/study.ts';
import { validate } from '#lib/study/validate.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { listCatalogue } from '#lib/tasks/geometry.ts';
import { choosePotential } from '#lib/tasks/mlip.ts';
import type { Plan, Preview, Question } from '#lib/tasks/planner.ts';
import { resolveMaterials } from './materials.ts';
import { completeMethod, refuseDftSettings } from './method.ts';
import { readRequest } from './reader/read.ts';
import { RECIPES } from './recipes/registry.ts';
import { rehearse } from './rehearse.ts';
import { readySteps } from './steps.ts';
import { walk } from './walk.ts';

const MOST_VISITS = 5000;

/** Turns a question into a study that can run, or rejects it. Nothing is calculated. */
export async function plan(question: Question, caller: Caller): Promise<{ plan: Plan; previews: Preview[] }> {
  const { study: asked, understood } = await understand(question, caller);
  const { materials, pinned, folder } = await resolveMaterials(asked.materials, question.attachments, caller);
  const names = materials.map(({ name }) => name);

  const steps = readySteps(asked, names);
  for (const [index, { method }] of steps.entries())
    if (method.engine === 'mlip') refuseDftSettings(asked.steps[index]?.method);
  if (steps.every(({ method }) => method.engine === 'mlip')) refuseDftSettings(asked.method);

  // Defaults are written out, so that the study means the same to a later release.
  const pin = async (method: Method) => ({
    ...method,
    potential: (await call(caller, choosePotential, { name: method.potential })).name,
  });
  const method = await pin(completeMethod(asked.method ?? {}));
  const pinnedSteps = steps.map(async (step, index) => {
    const changes = differences(await pin(step.method), method);
    return { recipe: step.recipe.name, ...asked.steps[index], id: step.id, method: changes };
  });
  const study: Study = {
    version: 1,
    request: asked.request,
    materials: pinned,
    method,
    steps: await Promise.all(pinnedSteps),
  };

  let visits = 0;
  const previews = await walk<Preview>(readySteps(study, names), materials, (step, material) => {
    if (++visits > MOST_VISITS)
      throw new Rejection(
        `The steps and the structures that they build come to more than ${MOST_VISITS} pieces of work. Can the study be split?`,
      );
    return rehearse(step, material, caller);
  });
  return { plan: { study, understood, attachments: folder, materials }, previews };
}

async function understand(
  { asked, attachments, protocol }: Question,
  caller: Caller,
): Promise<{ study: Study; understood: Understanding[] }> {
  const withProtocol = (study: Study) => (protocol ? { ...study, method: { ...study.method, protocol } } : study);
  if (typeof asked !== 'string') return { study: withProtocol(asked), understood: [] };

  const catalogue = await call(caller, listCatalogue, {});
  const { study, understood } = readRequest(asked, {
    attachments: Object.keys(attachments),
    catalogue,
    recipes: RECIPES,
  });
  const spoken = study.method?.protocol;
  if (protocol && spoken && spoken !== protocol) {
    throw new Rejection(
      `The request asks for the ${spoken} protocol, and --protocol for ${protocol}. Which should hold?`,
    );
  }
  return { study: validate(Study, { ...withProtocol(study), request: asked.trim() }, 'the request'), understood };
}

function differences(method: Method, base: Method): MethodRequest | undefined {
  const changed = Object.entries(method).filter(
    ([key, value]) => value !== undefined && String(value) !== String(base[key as keyof Method]),
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}
