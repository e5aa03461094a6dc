import type { BatchJob, Command } from '#lib/execution/executor.ts';
import { type PwInput, RUN_LAYOUT, writeNamelist, writePwInput } from '#lib/qe/pw-input.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { PwJob } from '#lib/tasks/qe-runner.ts';
import type { Progress } from './checkpoint.ts';
import { type Size, stopAfterSeconds } from './sizing.ts';

const { prefix, outdir, pseudoDir, saveDir } = RUN_LAYOUT;
const XML = 'data-file-schema.xml';

export const PW_ENVIRONMENT = {
  // pw.x frees and allocates large arrays all the time; keeping the memory saves the page faults.
  MALLOC_TRIM_THRESHOLD_: '4000000000',
  MALLOC_MMAP_MAX_: '0',
  // Buffered error text is lost on MPI_ABORT, and buffered progress comes late.
  GFORTRAN_UNBUFFERED_PRECONNECTED: '1',
};

export const isSelfConsistent = ({ control }: PwInput) =>
  control.calculation !== 'bands' && control.calculation !== 'nscf';

/** The files and commands that take a calculation on from where it has come to, on any executor. */
export async function batchOf(
  job: PwJob,
  from: Progress,
  size: Size,
  files: FileStore,
): Promise<Pick<BatchJob, 'inputs' | 'commands' | 'env' | 'outputs' | 'resources'>> {
  const inputs: BatchJob['inputs'] = {};
  const commands: Command[] = [];
  async function add(program: string, stem: string, text: string): Promise<void> {
    inputs[`${stem}.in`] = await files.put(text);
    const argv = [program, '-nk', String(size.pools), '-in', `${stem}.in`];
    commands.push({ argv, log: `${stem}.out`, ranks: size.ranks, threads: size.threads });
  }

  const [own, parents] = await Promise.all([ifWhole(from.restart, files), ifWhole(job.parent?.restart ?? {}, files)]);
  for (const [name, ref] of Object.entries(own ?? parents ?? {})) inputs[`${saveDir}/${name}`] = ref;
  for (const { name, ref } of Object.values(job.input.pseudopotentials)) inputs[`${pseudoDir}/${name}`] = ref;

  const input = structuredClone({ ...job.input, structure: from.structure });
  const selfConsistent = isSelfConsistent(input);
  if (own) input.electrons.startingpot = 'file';
  // Only a density and a geometry are carried into a next part, and a run of bands makes neither.
  if (selfConsistent && Number.isFinite(size.seconds)) input.control.max_seconds = stopAfterSeconds(size);
  // A self-consistent run starts cold when the density is gone. This one cannot, so the density is made again.
  if (job.parent && !parents && !selfConsistent) await add('pw.x', 'density', writePwInput(job.parent.input));
  await add('pw.x', 'pw', writePwInput(input));
  if (job.projections)
    await add('projwfc.x', 'projwfc', writeNamelist('PROJWFC', { ...job.projections, prefix, outdir }));

  const saved = [XML, ...(selfConsistent ? ['charge-density.*', 'paw.txt', 'occup.txt'] : [])];
  const outputs = ['*.in', '*.out', '*.pdos_*', ...saved.map((name) => `${saveDir}/${name}`)];
  const { cores, memoryGiB, gpus, seconds } = size;
  return { inputs, commands, outputs, env: PW_ENVIRONMENT, resources: { cores, memoryGiB, gpus, seconds } };
}

async function ifWhole(restart: Record<string, FileRef>, files: FileStore) {
  const present = await Promise.all(Object.values(restart).map((ref) => files.has(ref)));
  return present.length > 0 && !present.includes(false) ? restart : undefined;
}

/** Tells the files to show from those to start another run with. */
export function sortOutputs(outputs: Record<string, FileRef>) {
  const [kept, restart]: [Record<string, FileRef>, Record<string, FileRef>] = [{}, {}];
  for (const [path, ref] of Object.entries(outputs)) {
    if (path.startsWith(`${saveDir}/`)) restart[path.slice(saveDir.length + 1)] = ref;
    else kept[path] = ref;
  }
  return { kept, restart, xml: restart[XML] };
}
