import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '#lib/errors.ts';
import { type PwInput, RUN_LAYOUT, writeNamelist, writePwInput } from '#lib/qe/pw-input.ts';
import { PwLog } from '#lib/qe/pw-log.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { PwJob, PwRun } from '#lib/tasks/qe-runner.ts';
import type { TaskContext } from '#lib/tasks/service.ts';
import { checkpointer, loadCheckpoint } from './checkpoint.ts';
import type { Launch } from './local-executor.ts';

/** A scratch folder, and cores to run programs in it. */
export interface Bench {
  folder: string;
  files: FileStore;
  ranks: number;
  launch(launch: Pick<Launch, 'program' | 'stem' | 'onLine'>): Promise<{ exitCode: number; cpuSeconds: number }>;
}

const XML = 'data-file-schema.xml';
const RESTART_FILE = /^(charge-density\.\w+|paw\.txt|occup\.txt|data-file-schema\.xml)$/;
const KEPT_FILE = /\.(in|out)$|\.pdos_/;

const isSelfConsistent = ({ control }: PwInput) => control.calculation !== 'bands' && control.calculation !== 'nscf';

/** Stages a job in, runs it from wherever an earlier attempt got to, and stages the results out. */
export async function runJob(job: PwJob, bench: Bench, context: TaskContext): Promise<PwRun> {
  const { folder, files } = bench;
  const saveDir = join(folder, RUN_LAYOUT.saveDir);
  const checkpoint = await loadCheckpoint(files, context.key);
  const input = { ...job.input, structure: checkpoint?.structure ?? job.input.structure };
  const cost = { cpuSeconds: checkpoint?.cpuSeconds ?? 0, scfIterations: checkpoint?.scfIterations ?? 0 };

  async function pw(stem: string, pwInput: PwInput, onMove?: (log: PwLog) => void): Promise<number> {
    await writeFile(join(folder, `${stem}.in`), writePwInput(pwInput));
    const pwLog = new PwLog();
    context.progress(`started on ${bench.ranks === 1 ? '1 core' : `${bench.ranks} cores`}`);
    const { exitCode, cpuSeconds } = await bench.launch({
      program: 'pw.x',
      stem,
      onLine: follow(pwLog, context, onMove),
    });
    cost.cpuSeconds += cpuSeconds;
    cost.scfIterations += pwLog.scfIterations;
    return exitCode;
  }

  for (const { name, ref } of Object.values(input.pseudopotentials))
    await files.copyTo(ref, join(folder, RUN_LAYOUT.pseudoDir, name));
  if (job.parent && !(await stageRestart(job.parent.restart, saveDir, files)) && !isSelfConsistent(input)) {
    // A self-consistent run starts cold when the density is gone. This one cannot, so the density is made again.
    const exitCode = await pw('density', job.parent.input);
    // What a run that was cut short leaves behind can be the density of another geometry.
    if (exitCode !== 0)
      throw new Failure(`pw.x ended with code ${exitCode} while making a deleted density again. Resume the study.`);
  }

  const checkpoints = checkpointer(bench, context.key, input, checkpoint);
  let exitCode = await pw('pw', input, checkpoints.save).finally(checkpoints.settled);
  if (job.projections && exitCode === 0) {
    const { prefix, outdir } = RUN_LAYOUT;
    await writeFile(join(folder, 'projwfc.in'), writeNamelist('PROJWFC', { ...job.projections, prefix, outdir }));
    context.progress('projecting onto atomic orbitals');
    const projection = await bench.launch({ program: 'projwfc.x', stem: 'projwfc' });
    cost.cpuSeconds += projection.cpuSeconds;
    exitCode = projection.exitCode;
  }

  const restart = isSelfConsistent(input) && existsSync(saveDir) ? await stageOut(saveDir, RESTART_FILE, files) : {};
  const kept = { ...checkpoint?.files, ...(await stageOut(folder, KEPT_FILE, files)) };
  // After a crash, the XML there may still be the parent's.
  if (exitCode === 0 && existsSync(join(saveDir, XML))) kept['pw.xml'] = await files.putFile(join(saveDir, XML));
  return { exitCode, files: kept, restart, ...cost };
}

function follow(pwLog: PwLog, context: TaskContext, onMove?: (log: PwLog) => void) {
  return (line: string) => {
    const [{ accuracyRy }, moves] = [pwLog.cycle, pwLog.moves];
    pwLog.read(line);
    if (pwLog.moves > moves) onMove?.(pwLog);
    if (Object.is(pwLog.cycle.accuracyRy, accuracyRy)) return;
    const step = moves > 0 ? `step ${moves + 1}, ` : '';
    context.progress(
      `${step}SCF iteration ${pwLog.cycle.iteration}, error ${pwLog.cycle.accuracyRy.toExponential(0)} Ry`,
    );
  };
}

async function stageRestart(restart: Record<string, FileRef>, saveDir: string, files: FileStore): Promise<boolean> {
  const present = await Promise.all(Object.values(restart).map((ref) => files.has(ref)));
  if (present.length === 0 || present.includes(false)) return false;
  await Promise.all(Object.entries(restart).map(([name, ref]) => files.copyTo(ref, join(saveDir, name))));
  return true;
}

async function stageOut(folder: string, wanted: RegExp, files: FileStore): Promise<Record<string, FileRef>> {
  const names = (await readdir(folder)).filter((name) => wanted.test(name));
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await files.putFile(join(folder, name))])),
  );
}
