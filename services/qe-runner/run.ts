import { createInterface } from 'node:readline';
import { Failure } from '#lib/errors.ts';
import { ExecutionFailure } from '#lib/execution/executor.ts';
import { PwLog } from '#lib/qe/pw-log.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { PwJob, PwRun } from '#lib/tasks/qe-runner.ts';
import type { TaskContext } from '#lib/tasks/service.ts';
import { isSelfConsistent, sortOutputs } from './batch.ts';
import { checkpointsOf, outsetOf } from './checkpoint.ts';
import { type Bench, filesOfPart, type Part, runPart } from './part.ts';

/** pw.x counts its iterations and steps anew in each part, so its own limits cannot end a run that gets nowhere. */
const MOST_PARTS = { inAll: 50, withoutProgress: 3 };
/** A job that is evicted, is pre-empted or loses its node is replaced this many times. */
const MOST_REPLACEMENTS = 3;

/** Runs a calculation from wherever an earlier attempt got to, in as many jobs as the time limit makes of it. */
export async function runJob(job: PwJob, bench: Bench, context: TaskContext): Promise<PwRun> {
  const { files } = bench;
  const checkpoints = checkpointsOf(context.key, files);
  const load = async () => (await checkpoints.load()) ?? { ...outsetOf(job), attempt: 1 };
  const best = { accuracyRy: Number.POSITIVE_INFINITY, part: 0 };
  let parts = 0;
  let evictions = 0;

  while (true) {
    const checkpoint = await load();
    const { attempt } = checkpoint;
    let part: Part;
    try {
      part = await bench.withSize(attempt, (size) => runPart(job, checkpoint, size, bench, checkpoints, context));
    } catch (error) {
      if (!(error instanceof ExecutionFailure)) throw error;
      const isEvicted = error.kind === 'evicted';
      if (isEvicted ? ++evictions > MOST_REPLACEMENTS : !bench.hasMoreFor(error.kind, attempt)) throw error;
      const { origin: _, ...reached } = await load();
      await checkpoints.save({ ...reached, attempt: attempt + 1, origin: reached });
      context.progress(
        isEvicted
          ? 'the job was evicted; going on in a new one'
          : `the estimate was too low (${error.kind}); going on with all that the class allows`,
      );
      continue;
    }

    const { origin, result } = part;
    const { kept, restart, xml } = sortOutputs(result.outputs);
    const [pwLog, densityLog] = await Promise.all([
      readLog(kept['pw.out'], files),
      readLog(kept['density.out'], files),
    ]);
    const cost = {
      cpuSeconds: origin.cpuSeconds + result.cpuSeconds,
      scfIterations: origin.scfIterations + pwLog.scfIterations + densityLog.scfIterations,
    };
    const output = kept['pw.out'];
    const fault = setupFault(job, bench.className, result.exitCode, pwLog);
    if (fault || !output) {
      await result.release();
      const ending = `pw.x ended with code ${result.exitCode} while making a deleted density again`;
      throw fault ?? new Failure(`${ending}. Resume the study.`);
    }

    if (!pwLog.marks.has('outOfTime')) {
      context.afterwards(result.release);
      const { exitCode } = result;
      // After a crash, the XML there may still be the parent's.
      const shown = { ...origin.files, ...kept, ...(exitCode === 0 && xml && { 'pw.xml': xml }) };
      return { exitCode, files: shown, restart: isSelfConsistent(job.input) ? restart : {}, ...cost };
    }

    const reached = {
      ...cost,
      structure: pwLog.lastGeometryOf(origin.structure) ?? origin.structure,
      // A cell that has changed has other plane waves than those that the density was written on.
      restart: job.input.cell && pwLog.moves > 0 ? {} : restart,
      parts: origin.parts + 1,
      files: filesOfPart(origin, kept['pw.in'], output),
    };
    await checkpoints.save({ ...reached, attempt: attempt + 1, origin: reached });
    await result.release();

    parts++;
    if (pwLog.moves > 0) Object.assign(best, { accuracyRy: Number.POSITIVE_INFINITY, part: parts });
    else if (pwLog.cycle.accuracyRy < best.accuracyRy)
      Object.assign(best, { accuracyRy: pwLog.cycle.accuracyRy, part: parts });
    if (parts >= MOST_PARTS.inAll || parts - best.part >= MOST_PARTS.withoutProgress) {
      const cause = `pw.x reached the time limit ${parts} times, and is getting no nearer to its end`;
      throw new ExecutionFailure('deadline', bench.className, cause);
    }
    context.progress('stopped before the time limit; going on from there');
  }
}

/** The lines that come live may have gaps, so conclusions are drawn from the stored log. */
async function readLog(ref: FileRef | undefined, files: FileStore): Promise<PwLog> {
  const pwLog = new PwLog();
  if (ref) for await (const line of createInterface(files.stream(ref))) pwLog.read(line);
  return pwLog;
}

function setupFault(job: PwJob, className: string, exitCode: number, pwLog: PwLog): Failure | undefined {
  if (exitCode === 126 || exitCode === 127)
    return new Failure(
      `The resource class ${className} cannot start pw.x, projwfc.x or its MPI launcher. Put them on the PATH of its jobs.`,
    );
  if (pwLog.version && pwLog.version !== job.engineVersion) return versionClash(className, pwLog.version, job);
  return undefined;
}

export const versionClash = (className: string, version: string, { engineVersion }: PwJob): Failure =>
  new Failure(
    `The resource class ${className} has pw.x ${version}, but the study uses ${engineVersion}. ` +
      'Give all runners and classes one version, and name it as qeVersion if there is an execution file.',
  );
