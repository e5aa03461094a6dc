import type { Structure } from '#lib/crystal/structure.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { Namelist } from '#lib/qe/pw-input.ts';
import type { MethodRequest } from '#lib/study/method.ts';
import type { Check } from '#lib/study/result.ts';
import type { GroundState } from '#lib/tasks/analyzer.ts';
import { call } from '#lib/tasks/call.ts';
import { type Calculation, chooseSettings, type Purpose, type Settings, type Situation } from '#lib/tasks/dft-input.ts';
import { findSymmetry } from '#lib/tasks/geometry.ts';
import { EV_PER_RYDBERG } from '#lib/units.ts';
import { methodChoice } from '../method.ts';
import type { Calculator, Order, Point } from './calculator.ts';
import { confirmCharacter } from './character.ts';
import { magneticChecks } from './magnetism.ts';
import { type PwOutcome, runPwWithRepairs } from './pw.ts';
import type { Session } from './session.ts';

export type DftPoint = Point & GroundState & Pick<PwOutcome, 'files'>;

export interface DftCalculator extends Calculator {
  settings: Settings;
  run(structure: Structure, order: Order): Promise<DftPoint>;
  /** More states in the potential of a finished calculation. */
  statesOf(
    point: Point,
    label: string,
    calculation: Exclude<Calculation, { kind: 'ground-state' }>,
    projections?: Namelist,
  ): Promise<PwOutcome>;
}

export interface Setup {
  purpose?: Purpose;
  /** Names this part of the step, where its settings differ from an earlier part's. */
  stage?: string;
  /** In eV/Å, in place of the protocol's. */
  forceThreshold?: number;
  /** Changes to the method that the recipe accounts for itself, so nothing is noted of this calculator. */
  varying?: MethodRequest;
  /** Topics that the recipe goes on to vary, and so describes itself. */
  scanned?: ('cutoffs' | 'mesh')[];
}

const SETTINGS_OF_TOPIC = { cutoffs: ['Wavefunction cutoff', 'Density cutoff'], mesh: ['k-point mesh'] };

/** Makes the step's pw.x calculators, and checks all that they calculate together. */
export function dftCalculators(session: Session) {
  const { caller, notes, material, step, observed } = session;
  const states: { state: GroundState; settings: Settings }[] = [];
  notes.checkAtEnd(() => [
    ...convergenceChecks(states),
    ...magneticChecks(
      states.map(({ state }) => state),
      material.known,
      step.method,
    ),
  ]);

  async function consider(structure: Structure, { purpose = 'energy', varying }: Setup = {}) {
    if (material.hasVacuum) {
      throw new Rejection(
        `${material.name} has vacuum in its cell, and Solido sets pw.x up only for bulk crystals, not for slabs or molecules. Do you want it with the machine-learned potential?`,
      );
    }
    const symmetry = await call(caller, findSymmetry, structure);
    const situation: Situation = {
      structure,
      symmetry,
      known: material.known,
      observed,
      method: { ...step.method, ...varying },
      purpose,
    };
    return { situation, ...(await call(caller, chooseSettings, situation)) };
  }

  async function open(reference: Structure, setup: Setup = {}): Promise<DftCalculator> {
    const { situation, settings: chosen, choices, description, coreSeconds } = await consider(reference, setup);
    const forceEvPerAngstrom = setup.forceThreshold ?? chosen.thresholds.forceEvPerAngstrom;
    const settings = { ...chosen, thresholds: { ...chosen.thresholds, forceEvPerAngstrom } };
    if (!setup.varying) {
      const scanned: string[] = setup.scanned ?? [];
      const varied = setup.scanned?.flatMap((topic) => SETTINGS_OF_TOPIC[topic]) ?? [];
      notes.choose([methodChoice(step.method)]);
      notes.methodName = settings.methodName;
      notes.scfCoreSeconds ||= coreSeconds;
      notes.choose(
        choices.filter(({ setting }) => !varied.includes(setting)),
        setup.stage,
      );
      notes.describeSettings(
        Object.entries(description).flatMap(([topic, sentence]) => (scanned.includes(topic) ? [] : sentence)),
      );
    }

    return {
      settings,
      thresholds: settings.thresholds,
      async run(structure, { label, freedom = 'nothing', pressureGPa = 0, near }) {
        // A density without spin would wipe out the starting moments.
        const parent =
          Boolean(near?.magnetization) === Boolean(settings.startingMagnetization) ? near?.density : undefined;
        const calculation = { kind: 'ground-state', freedom, pressureGPa, warm: Boolean(parent) } as const;
        const { groundState, ...rest } = await runPwWithRepairs(
          session,
          label,
          { structure, settings, calculation },
          { parent },
        );
        const state = defined(groundState, 'a ground state');
        confirmCharacter(settings.character, state, situation);
        states.push({ state, settings });
        // Reading the geometry back adds rounding noise, which a calculation that moved nothing need not pass on.
        const { lattice, sites } = freedom === 'nothing' ? structure : state.structure;
        // Labels stay with their atoms. The moments of a source are not those that were calculated.
        const kept = sites.map(({ position }, atom) => ({
          ...defined(structure.sites[atom]),
          position,
          moment: undefined,
        }));
        return { ...state, ...rest, structure: { lattice, sites: kept } };
      },
      statesOf: ({ structure, density }, label, calculation, projections) =>
        runPwWithRepairs(
          session,
          label,
          { structure, settings, calculation },
          { parent: defined(density), projections },
        ),
    };
  }

  return { consider, open };
}

function convergenceChecks(states: { state: GroundState; settings: Settings }[]): Check[] {
  if (states.length === 0) return [];
  const errorsRy = states.map(({ state }) => state.scfErrorEv / EV_PER_RYDBERG);
  const runs = states.length === 1 ? 'the calculation' : `any of the ${states.length} calculations`;
  return [
    {
      name: 'scf-converged',
      passed: states.every(({ state, settings }) => state.scfErrorEv <= settings.thresholds.scf * EV_PER_RYDBERG),
      detail: `The SCF error left in ${runs} is at most ${Math.max(...errorsRy).toExponential(1)} Ry.`,
    },
  ];
}
