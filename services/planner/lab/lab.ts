import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import type { Method } from '#lib/study/method.ts';
import { call } from '#lib/tasks/call.ts';
import type { Settings } from '#lib/tasks/dft-input.ts';
import type { NamedMaterial } from '#lib/tasks/planner.ts';
import type { Task } from '#lib/tasks/task.ts';
import type { Calculator } from './calculator.ts';
import { type DftCalculator, dftCalculators, type Setup } from './dft-calculator.ts';
import { mlipCalculator } from './mlip-calculator.ts';
import { Notebook } from './notebook.ts';
import { type PreRelaxation, preRelax } from './pre-relaxation.ts';
import type { Session } from './session.ts';

/** All that a recipe can do. It knows nothing of the bus, the store or where things run. */
export interface Lab {
  /** With the structure that this step starts from. */
  material: NamedMaterial;
  method: Method;
  /** Whether that structure is an earlier step's result. */
  followsStep: boolean;
  notes: Notebook;
  call<Input, Output>(task: Task<Input, Output>, input: NoInfer<Input>): Promise<Output>;
  /** Puts a file in the step's folder, and returns its path. */
  keep(label: string, name: string, text: string): Promise<string[]>;
  /** The study's engine, with its settings chosen for this structure. */
  calculator(structure: Structure, setup?: Setup): Promise<Calculator>;
  /** For recipes that need electrons. */
  dft(structure: Structure, setup?: Setup): Promise<DftCalculator>;
  /** What the rules would choose for this structure, with nothing noted. */
  settingsFor(structure: Structure, setup?: Setup): Promise<Settings>;
  /** The material's structure, as near its minimum as can be had before the study's engine starts. */
  preRelax(order: PreRelaxation): Promise<Structure>;
}

export function openLab(attempt: Omit<Session, 'notes'>): Lab {
  const { step, material, caller } = attempt;
  const { method } = step;
  const notes = new Notebook({ material: material.name, step: step.id, title: step.recipe.title });
  const session = { ...attempt, notes };
  const dft = dftCalculators(session);

  async function mlip(setup: Setup = {}): Promise<Calculator> {
    const calculator = await mlipCalculator(session, setup.forceThreshold);
    const { title, elements } = calculator.potential;
    const stranger = elementsOf(material.structure).find((element) => !elements.includes(element));
    if (stranger)
      throw new Rejection(`${title} was not trained on ${stranger}. Do you want ${material.name} with pw.x?`);
    notes.methodName = calculator.name;
    notes.cite(
      `Energies, forces and stresses came from ${calculator.phrase}, run through ASE [@ase].${calculator.dispersion === 'none' ? '' : ' The three-body dispersion term was cut off at 25 bohr.'}`,
    );
    return calculator;
  }

  return {
    material,
    method,
    followsStep: step.from !== undefined,
    notes,
    call: (task, input) => call(caller, task, input),
    calculator: (structure, setup) => (method.engine === 'dft' ? dft.open(structure, setup) : mlip(setup)),
    keep: async (label, name, text) => notes.file(label, { [name]: await caller.files.put(text) }),
    dft: dft.open,
    settingsFor: async (structure, setup) => (await dft.consider(structure, setup)).settings,
    async preRelax(order) {
      if (method.engine === 'mlip') return material.structure;
      return preRelax(session, order, (await dft.consider(material.structure)).coreSeconds);
    },
  };
}
