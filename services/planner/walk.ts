import { defined } from '#lib/errors.ts';
import type { NamedMaterial } from '#lib/tasks/planner.ts';
import type { ReadyStep } from './steps.ts';

export interface Visit<T> {
  outcome: T;
  /** What a step that names this one in `from` works on: the material as it was left, or all that was built from it. */
  offspring: NamedMaterial[];
}

/** `source` is the outcome of the step that this one starts from. */
export type Visitor<T> = (step: ReadyStep, material: NamedMaterial, source: T | undefined) => Promise<Visit<T>>;

/** Visits every step on every material, each as soon as its source is done. Outcomes come by material, then step. */
export async function walk<T>(steps: ReadyStep[], materials: NamedMaterial[], visit: Visitor<T>): Promise<T[]> {
  const started = materials.flatMap((material) => {
    const byStep = new Map<string, Promise<Visit<T>[]>>();
    const after = async (step: ReadyStep, from: string) => {
      const sources = await defined(byStep.get(from));
      return Promise.all(
        sources.flatMap(({ outcome, offspring }) => offspring.map((child) => visit(step, child, outcome))),
      );
    };
    for (const step of steps.filter(({ materials }) => materials.includes(material.name))) {
      byStep.set(
        step.id,
        step.from === undefined ? Promise.all([visit(step, material, undefined)]) : after(step, step.from),
      );
    }
    return [...byStep.values()];
  });
  return (await Promise.all(started)).flat().map(({ outcome }) => outcome);
}
