import { announce } from '#lib/bus/events.ts';
import { messageOf, SolidoError } from '#lib/errors.ts';
import type { Findings } from '#lib/study/findings.ts';
import type { Character } from '#lib/study/material.ts';
import type { Result } from '#lib/study/result.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import type { NamedMaterial, Outcome, Plan } from '#lib/tasks/planner.ts';
import { drawPlot, type StudyRecord, writeReport } from '#lib/tasks/report.ts';
import { log } from '#lib/telemetry/log.ts';
import { WrongCharacter } from './lab/character.ts';
import { openLab } from './lab/lab.ts';
import { Ledger } from './lab/ledger.ts';
import { offspringOf } from './offspring.ts';
import { type ReadyStep, readySteps } from './steps.ts';
import { type Visit, walk } from './walk.ts';

type Drawn = StudyRecord['findings'][number];
type StudyCaller = Caller & { studyId: string };

/** Runs every step on every material, each as soon as it can start, and has the report written. */
export async function conduct(plan: Plan, caller: StudyCaller, wallSeconds: () => number): Promise<Outcome> {
  const ledger = new Ledger(caller.studyId);
  const steps = readySteps(
    plan.study,
    plan.materials.map(({ name }) => name),
  );
  const findings = await walk<Drawn>(steps, plan.materials, async (step, material, source) => {
    const { outcome, offspring } = await runStep(step, material, source, caller, ledger);
    const plots = outcome.plots.map(async (plot) => ({ ...plot, ...(await call(caller, drawPlot, plot)) }));
    return { outcome: { ...outcome, plots: await Promise.all(plots) }, offspring };
  });

  const result: Result = {
    version: 1,
    id: caller.studyId,
    ...verdict(findings),
    answers: findings.flatMap(({ answers }) => answers),
    checks: findings.flatMap(({ checks, material, step }) => checks.map((check) => ({ ...check, material, step }))),
    cost: ledger.cost(wallSeconds()),
  };
  return { result, folder: await call(caller, writeReport, { ...plan, findings, result }) };
}

function verdict(findings: Drawn[]): Pick<Result, 'status' | 'reason'> {
  const faults = findings.flatMap(({ material, step, checks }) =>
    checks.filter(({ passed }) => !passed).map(({ detail }) => `${material}, ${step}: ${detail}`),
  );
  if (faults.length === 0) return { status: 'verified' };
  return {
    status: findings.some(({ answers }) => answers.length > 0) ? 'unverified' : 'failed',
    reason: faults.join(' '),
  };
}

/** A step that fails gives findings that say so, and the others go on. */
async function runStep(
  step: ReadyStep,
  material: NamedMaterial,
  earlier: Drawn | undefined,
  caller: StudyCaller,
  ledger: Ledger,
): Promise<Visit<Findings>> {
  let observed: Character | undefined;
  let discarded: Findings['files'] = {};

  while (true) {
    const attempt = new AbortController();
    const signal = AbortSignal.any([caller.signal, attempt.signal]);
    const lab = openLab({ step, material, caller: { ...caller, signal }, ledger, observed });
    const ending = (findings: Findings, offspring = [material]) => ({
      outcome: { ...findings, files: { ...discarded, ...findings.files } },
      offspring,
    });
    if (earlier?.failure)
      return ending(lab.notes.failed(`It starts from step "${earlier.step}", which gave no structure.`));
    lab.notes.conditions = earlier?.conditions;
    if (earlier) lab.notes.describe(`The structure was taken from the step "${earlier.step}".`);
    try {
      const conclusion = await step.recipe.run(lab, step.options);
      return ending(lab.notes.concluded(conclusion), await offspringOf(material, conclusion, caller));
    } catch (error) {
      attempt.abort(error);
      caller.signal.throwIfAborted();
      if (!(error instanceof WrongCharacter)) {
        if (!(error instanceof SolidoError)) log.error({ err: error, step: step.id }, 'a recipe broke');
        return ending(lab.notes.failed(messageOf(error)));
      }
      discarded = { ...discarded, ...lab.notes.filesUnder(`discarded-as-${error.guessed}`) };
      observed = error.observed;
      announce(caller.bus, { ...caller, label: lab.notes.folder }, 'notice', error.message);
    }
  }
}
