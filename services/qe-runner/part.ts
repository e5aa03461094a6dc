import type { BatchJob, BatchResult, ExecutionFailureKind, Executor } from '#lib/execution/executor.ts';
import { PwLog } from '#lib/qe/pw-log.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { PwJob } from '#lib/tasks/qe-runner.ts';
import type { TaskContext } from '#lib/tasks/service.ts';
import { batchOf } from './batch.ts';
import { type Checkpoint, type Checkpoints, outsetOf, type Progress } from './checkpoint.ts';
import type { Size } from './sizing.ts';

/** Where one task runs. */
export interface Bench {
  className: string;
  executor: Executor;
  files: FileStore;
  localBin: BatchJob['localBin'];
  /** Lends what the attempt is to run with. */
  withSize<T>(attempt: number, work: (size: Size) => Promise<T>): Promise<T>;
  /** Whether the next attempt would get more of what this one ran out of. */
  hasMoreFor(failure: ExecutionFailureKind, attempt: number): boolean;
}

/** One job's share of a calculation. */
export interface Part {
  origin: Progress;
  result: BatchResult;
}

export function filesOfPart(origin: Progress, input: FileRef | undefined, output: FileRef): Progress['files'] {
  const stem = `interrupted-${origin.parts + 1}`;
  return { ...origin.files, ...(input && { [`${stem}.in`]: input }), [`${stem}.out`]: output };
}

/** Runs one job, or adopts it, shows how it goes, and saves each new geometry: an interruption costs at most a step. */
export async function runPart(
  job: PwJob,
  { attempt, origin: adoptedOrigin, ...latest }: Checkpoint,
  size: Size,
  { executor, files, localBin }: Bench,
  checkpoints: Checkpoints,
  context: TaskContext,
): Promise<Part> {
  const batch = { ...(await batchOf(job, latest, size, files)), key: context.key, attempt, localBin };
  const place = size.gpus > 0 ? count(size.gpus, 'GPU') : count(size.cores, 'core');
  let origin = latest;
  let input = batch.inputs['pw.in'];
  let running: { log: string; pwLog: PwLog; lines: string[]; since: number } | undefined;

  function saveGeometry({ pwLog, lines, since }: NonNullable<typeof running>): void {
    const structure = pwLog.lastGeometryOf(origin.structure);
    if (!structure) return;
    const { length } = lines;
    const cost = {
      scfIterations: origin.scfIterations + pwLog.scfIterations,
      // The CPU time of a process that is killed is never reported; busy ranks use all of their wall time.
      cpuSeconds: origin.cpuSeconds + (size.ranks * (performance.now() - since)) / 1000,
    };
    checkpoints.offer(async () => {
      const kept = filesOfPart(origin, input, await files.put(`${lines.slice(0, length).join('\n')}\n`));
      return { ...cost, structure, restart: {}, parts: origin.parts + 1, files: kept, attempt, origin };
    });
  }

  function onLine(line: string, log: string): void {
    if (running?.log !== log) {
      if (!running && origin.parts > 0 && origin === latest)
        checkpoints.offer(async () => ({ ...origin, attempt, origin }));
      running = { log, pwLog: new PwLog(), lines: [], since: performance.now() };
      context.progress(log === 'projwfc.out' ? 'projecting onto atomic orbitals' : `started on ${place}`);
    }
    const { pwLog } = running;
    const [{ accuracyRy }, moves] = [pwLog.cycle, pwLog.moves];
    pwLog.read(line);
    if (log === 'pw.out' && job.input.ions) running.lines.push(line);
    if (log === 'pw.out' && pwLog.moves > moves) saveGeometry(running);
    if (Object.is(pwLog.cycle.accuracyRy, accuracyRy)) return;
    const step = moves > 0 ? `step ${moves + 1}, ` : '';
    context.progress(
      `${step}SCF iteration ${pwLog.cycle.iteration}, error ${pwLog.cycle.accuracyRy.toExponential(0)} Ry`,
    );
  }

  function onAdopt(): void {
    origin = adoptedOrigin ?? outsetOf(job);
    // The job has an older input, which comes back with its results.
    if (latest.parts !== origin.parts) input = latest.files[`interrupted-${origin.parts + 1}.in`];
    context.progress('taking over the job that is under way');
  }

  const watcher = { signal: context.signal, onLine, onAdopt, onStatus: context.progress };
  const result = await executor.run(batch, watcher).finally(checkpoints.settled);
  return { origin, result };
}

const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? '' : 's'}`;
