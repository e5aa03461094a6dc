import { isDeepStrictEqual } from 'node:util';
import { Rejection } from '#lib/errors.ts';
import { asName, unusedName } from '#lib/study/names.ts';
import { type MaterialRequest, type Step, Study } from '#lib/study/study.ts';
import { labelOf } from './origins.ts';
import type { PlannedStep } from './steps.ts';
import type { Options } from './vocabulary.ts';

/** Names that tell the materials apart, and are safe for folders. */
function namesOf(materials: MaterialRequest[]): string[] {
  const names: string[] = [];
  for (const material of materials) {
    const { formula, phase, file = '' } = material;
    const stem = file.replace(/(?<=.)\.[^.]*$/, '') || (formula ? '' : labelOf(material));
    const isUnique = !materials.some((other) => other !== material && other.formula === formula);
    const mark = phase ?? material.id ?? material.source;
    const wanted = formula && isUnique ? formula : formula && mark ? `${formula}-${mark}` : stem || formula;
    const lengths = isUnique ? [] : Object.entries(material.lattice ?? {}).map(([axis, length]) => `-${axis}${length}`);
    names.push(unusedName(asName([wanted, ...lengths].join('')) || 'structure', names));
  }
  return names;
}

const isFilled = (values: object) => Object.keys(values).length > 0;
const present = <T extends object>(values: T) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined && value !== false)) as T;

/** Writes each material's steps as one Study: equal steps once, and what all their methods share at the top. */
export function assemble(request: string, plans: Map<MaterialRequest, PlannedStep[]>): Study {
  const materials = [...plans.keys()];
  const names = namesOf(materials);
  const shared: { step: PlannedStep; id: string; materials: Set<string> }[] = [];
  const find = (step: PlannedStep | undefined) => shared.find((entry) => isDeepStrictEqual(entry.step, step));
  for (const [at, steps] of [...plans.values()].entries()) {
    for (const step of steps) {
      const taken = shared.map(({ id }) => id);
      if (!find(step)) shared.push({ step, id: unusedName(step.recipe, taken), materials: new Set() });
      find(step)?.materials.add(names[at] ?? '');
    }
  }
  const methods: Options[] = shared.map(({ step }) => step.method);
  const isCommon = ([key, value]: [string, unknown]) => methods.every((other) => isDeepStrictEqual(other[key], value));
  const common = Object.fromEntries(Object.entries(methods[0] ?? {}).filter(isCommon));
  const steps = shared.map(({ step, id, materials: own }): Step => {
    const method = Object.fromEntries(Object.entries(step.method).filter((entry) => !isCommon(entry)));
    return present({
      recipe: step.recipe,
      id: id !== step.recipe || shared.some((other) => find(other.step.from)?.id === id) ? id : undefined,
      materials: own.size < materials.length ? [...own] : undefined,
      from: find(step.from)?.id,
      method: isFilled(method) ? method : undefined,
      options: isFilled(step.options) ? step.options : undefined,
    });
  });
  const isListed = steps.some((step) => step.materials);
  const study = present({
    request,
    materials: materials.map((material, at) => {
      const needsName = isListed || (materials.length > 1 && names[at] !== material.formula);
      return present({ name: needsName ? names[at] : undefined, ...material });
    }),
    method: isFilled(common) ? common : undefined,
    steps,
  });
  const [issue] = Study.safeParse(study).error?.issues ?? [];
  if (!issue) return study;
  const field = issue.path.findLast((key) => typeof key === 'string');
  throw new Rejection(`The request's "${field}" is out of range (${issue.message.toLowerCase()}). Change its value.`);
}
