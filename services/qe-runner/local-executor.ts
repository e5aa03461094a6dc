import { createWriteStream } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { spawnTethered } from '#lib/tether.ts';

export interface Launch {
  program: 'pw.x' | 'projwfc.x';
  folder: string;
  /** It reads `<stem>.in` and writes `<stem>.out`. */
  stem: string;
  ranks: number;
  pools: number;
  onLine?(line: string): void;
}

/** Defaults, which the user's own environment overrides. */
const TUNING = {
  // On one node, this skips a second of probing for networks, and keeps Open MPI off them.
  OMPI_MCA_pml: 'ob1',
  OMPI_MCA_btl: 'self,sm,vader',
  // UCX is not used on one node, yet spends a third of a second hooking into memory calls as it loads.
  UCX_MEM_MMAP_HOOK_MODE: 'none',
  // Several launches share the node, and the core pool does the counting.
  OMPI_MCA_hwloc_base_binding_policy: 'none',
  OMPI_MCA_rmaps_base_oversubscribe: '1',
  PRTE_MCA_hwloc_default_binding_policy: 'none',
  PRTE_MCA_rmaps_default_mapping_policy: ':oversubscribe',
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  // pw.x frees and allocates large arrays all the time; keeping the memory saves the page faults.
  MALLOC_TRIM_THRESHOLD_: '4000000000',
  MALLOC_MMAP_MAX_: '0',
  // Buffered error text is lost on MPI_ABORT.
  GFORTRAN_UNBUFFERED_PRECONNECTED: '1',
};

export function environmentFor(bin: string): NodeJS.ProcessEnv {
  const PATH = [bin, process.env.PATH].join(delimiter);
  return { ...TUNING, ...process.env, PATH, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
}

/** Runs a Quantum ESPRESSO program as a child process. */
export async function launchLocally(bin: string, launch: Launch, signal: AbortSignal) {
  const { program, folder, stem, ranks, pools, onLine } = launch;
  const launcher = ranks > 1 ? ['mpirun', '-np', String(ranks)] : [];
  const command = [...launcher, join(bin, program), '-nk', String(pools), '-in', `${stem}.in`];
  const env = environmentFor(bin);

  const writeFailed = new AbortController();
  const { output, ended } = spawnTethered(command, { cwd: folder, env }, AbortSignal.any([signal, writeFailed.signal]));
  if (onLine)
    createInterface(output)
      .on('line', onLine)
      .on('error', () => {});
  await pipeline(output, createWriteStream(join(folder, `${stem}.out`))).catch((error) => writeFailed.abort(error));
  const end = await ended;
  signal.throwIfAborted();
  writeFailed.signal.throwIfAborted();
  return end;
}
