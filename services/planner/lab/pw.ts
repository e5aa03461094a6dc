import { defined, Failure } from '#lib/errors.ts';
import type { FileRef } from '#lib/store/file-store.ts';
import { type FailureKind, type GroundState, readRun } from '#lib/tasks/analyzer.ts';
import { call } from '#lib/tasks/call.ts';
import { composeInput, type PwOrder, proposeRemedy } from '#lib/tasks/dft-input.ts';
import { type PwJob, probeEngine, runPw } from '#lib/tasks/qe-runner.ts';
import { calculate, type Session, tell } from './session.ts';

export interface PwOutcome {
  groundState: GroundState | undefined;
  files: Record<string, FileRef>;
  evidence: string[];
  density: NonNullable<PwJob['parent']>;
}

/** Runs pw.x and has the output judged. A run that failed is repaired and run again, while there is a remedy to try. */
export async function runPwWithRepairs(
  session: Session,
  label: string,
  order: PwOrder,
  extras: Pick<PwJob, 'parent' | 'projections'>,
): Promise<PwOutcome> {
  const { caller, notes } = session;
  session.rehearsal?.(order);
  const [composed, { version }] = await Promise.all([call(caller, composeInput, order), call(caller, probeEngine, {})]);
  notes.cite(`Calculations used pw.x from Quantum ESPRESSO ${version} [@qe2009][@qe2017].`);

  const failures: FailureKind[] = [];
  let { input } = composed;
  while (true) {
    const { key, output } = await calculate(session, label, runPw, {
      ...composed,
      ...extras,
      input,
      engineVersion: version,
    });
    const { files, exitCode, restart } = output;
    const reading = await call(caller, readRun, {
      structure: input.structure,
      log: defined(files['pw.out']),
      xml: files['pw.xml'],
      exitCode,
    });
    if (!('diagnosis' in reading)) {
      const evidence = notes.file(label, files).filter((path) => path.endsWith('.out'));
      return { groundState: reading.groundState, files, evidence, density: { key, restart, input } };
    }

    const { failure, cause, remedy: advice } = reading.diagnosis;
    failures.push(failure);
    const attempt = `${label}/failed-${failures.length}`;
    notes.file(attempt, files);
    const timesSeen = failures.filter((seen) => seen === failure).length;
    const remedy = await call(caller, proposeRemedy, { input, failure, timesSeen, lastGeometry: reading.lastGeometry });
    if (!remedy) throw new Failure(`${cause} ${advice} The files are in ${notes.folder}/${attempt}.`);
    notes.choose([{ setting: `Repair of ${attempt}`, value: remedy.description, reason: cause }]);
    tell(session, label, 'notice', `${cause} Trying again: ${remedy.description}.`);
    input = remedy.input;
  }
}
