import { Rejection } from '#lib/errors.ts';
import type { Method } from '#lib/study/method.ts';
import { unusedName } from '#lib/study/names.ts';
import type { Study } from '#lib/study/study.ts';
import { suggestion, validate } from '#lib/study/validate.ts';
import { completeMethod } from './method.ts';
import type { Recipe } from './recipes/recipe.ts';
import { RECIPES } from './recipes/registry.ts';

/** A step with its recipe found, its options checked and its method complete. */
export interface ReadyStep {
  id: string;
  recipe: Recipe;
  options: unknown;
  method: Method;
  materials: string[];
  from: string | undefined;
}

export function readySteps(study: Study, materialNames: string[]): ReadyStep[] {
  const ready: ReadyStep[] = [];
  const givenIds = study.steps.flatMap(({ id }) => id ?? []);
  for (const [index, step] of study.steps.entries()) {
    const fault = (message: string) => new Rejection(`In step ${index + 1}: ${message}`);
    const recipe = RECIPES.find(({ name }) => name === step.recipe);
    if (!recipe)
      throw fault(
        `there is no recipe "${step.recipe}". ${suggestion(
          step.recipe,
          RECIPES.map(({ name }) => name),
        )}`,
      );

    const earlierIds = ready.map(({ id }) => id);
    const id = step.id ?? unusedName(recipe.name, [...earlierIds, ...givenIds]);
    if (unusedName(id, earlierIds) !== id) throw fault(`an earlier step also has the id "${id}". Give each its own.`);

    const source = ready.find((earlier) => earlier.id === step.from);
    if (step.from && !source)
      throw fault(`no earlier step has the id "${step.from}". ${suggestion(step.from, earlierIds)}`);
    const available = source?.materials ?? materialNames;
    const materials = [...new Set(step.materials ?? available)];
    const stranger = materials.find((name) => !available.includes(name));
    if (stranger)
      throw fault(
        `${source ? `step "${source.id}"` : 'the study'} has no material named "${stranger}". ${suggestion(stranger, available)}`,
      );

    const ownMesh = step.method?.kMesh ?? step.method?.kSpacing;
    const method = completeMethod({
      ...study.method,
      ...(ownMesh && { kMesh: undefined, kSpacing: undefined }),
      ...step.method,
    });
    if (method.engine === 'mlip' && recipe.words.needsElectrons) {
      throw new Rejection(
        `${recipe.title} needs electrons, which a machine-learned potential does not have. Do you want it with pw.x?`,
      );
    }
    const options = validate(recipe.options, step.options ?? {}, `the options of ${id}`);
    ready.push({ id, recipe, options, method, materials, from: step.from });
  }
  const idle = materialNames.find((name) => !ready.some(({ materials }) => materials.includes(name)));
  if (idle) throw new Rejection(`No step applies to the material "${idle}". Add it to a step, or take it out.`);
  return ready;
}
