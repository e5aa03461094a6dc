import { Rejection } from '#lib/errors.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { composeInput, type PwOrder } from '#lib/tasks/dft-input.ts';
import type { NamedMaterial, Preview } from '#lib/tasks/planner.ts';
import { openLab } from './lab/lab.ts';
import { Ledger } from './lab/ledger.ts';
import { offspringOf } from './offspring.ts';
import type { ReadyStep } from './steps.ts';
import type { Visit } from './walk.ts';

class FirstCalculation extends Error {}

/**
 * Runs a recipe up to its first calculation. That shows its settings and its first input, and brings out whatever
 * it would refuse, with no second description of the recipe to keep in step.
 */
export async function rehearse(step: ReadyStep, material: NamedMaterial, caller: Caller): Promise<Visit<Preview>> {
  if (
    material.latticeGuessed &&
    material.freshlyBuilt &&
    step.recipe.effort({ material, followsStep: true }, step.options) > 0
  ) {
    throw new Rejection(
      `${material.name} was built on a lattice that is only a guess. Can the crystal be relaxed before it is built on, or can you give its lattice?`,
    );
  }
  let first: PwOrder | undefined;
  const rehearsal = (order?: PwOrder) => {
    first ??= order;
    throw new FirstCalculation();
  };
  const lab = openLab({ step, material, caller, ledger: new Ledger(''), rehearsal });
  const conclusion = await step.recipe.run(lab, step.options).catch((error) => {
    if (!(error instanceof FirstCalculation)) throw error;
    return undefined;
  });

  const { notes } = lab;
  const outcome = {
    material: material.name,
    step: step.id,
    title: step.recipe.title,
    method: notes.methodName,
    choices: notes.choices,
    firstInput: first && (await call(caller, composeInput, first)).input,
    coreSeconds: notes.scfCoreSeconds * step.recipe.effort(lab, step.options),
  };
  // A step that builds structures needs no calculation, so those that follow it are rehearsed on what it built.
  return {
    outcome,
    offspring: conclusion ? await offspringOf(material, conclusion, caller) : [{ ...material, latticeGuessed: false }],
  };
}
