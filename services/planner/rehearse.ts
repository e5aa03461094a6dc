import { elementsOf } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { composeInput } from '#lib/tasks/dft-input.ts';
import { choosePotential } from '#lib/tasks/mlip.ts';
import type { NamedMaterial, Preview } from '#lib/tasks/planner.ts';
import { openLab } from './lab/lab.ts';
import { Ledger } from './lab/ledger.ts';
import type { PwOrder } from './lab/pw.ts';
import type { ReadyStep } from './steps.ts';

class FirstCalculation extends Error {}

/**
 * Runs a recipe up to its first calculation. That shows its settings and its first input, and brings out whatever
 * it would refuse, with no second description of the recipe to keep in step.
 */
export async function rehearse(step: ReadyStep, material: NamedMaterial, caller: Caller): Promise<Preview> {
  if (material.hasVacuum) {
    throw new Rejection(
      `${material.name} has vacuum in its cell, and Solido sets up only bulk crystals, not slabs or molecules. Do you have the bulk structure?`,
    );
  }
  if (step.method.engine === 'mlip') {
    const potential = await call(caller, choosePotential, { name: step.method.potential });
    const stranger = elementsOf(material.structure).find((element) => !potential.elements.includes(element));
    if (stranger)
      throw new Rejection(`${potential.title} was not trained on ${stranger}. Do you want ${material.name} with pw.x?`);
  }

  let first: PwOrder | undefined;
  const rehearsal = (order?: PwOrder) => {
    first ??= order;
    throw new FirstCalculation();
  };
  const lab = openLab({ step, material, caller, ledger: new Ledger(''), rehearsal });
  await step.recipe.run(lab, step.options).catch((error) => {
    if (!(error instanceof FirstCalculation)) throw error;
  });

  const { notes } = lab;
  return {
    material: material.name,
    step: step.id,
    title: step.recipe.title,
    method: notes.methodName,
    choices: notes.choices,
    firstInput: first && (await call(caller, composeInput, first)).input,
    coreSeconds: notes.scfCoreSeconds * step.recipe.effort(lab, step.options),
  };
}
