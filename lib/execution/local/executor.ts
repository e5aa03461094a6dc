import { createWriteStream, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import type { Config } from '../../config.ts';
import type { FileStore } from '../../store/file-store.ts';
import { spawnTethered } from '../../tether.ts';
import { type BatchJob, type Command, ExecutionFailure, type Executor, type JobWatcher } from '../executor.ts';
import { MPIRUN, ONE_NODE_MPI, ONE_RANK_MPI } from '../open-mpi.ts';
import { launched } from '../script.ts';
import { isDiskFull, requireRoom, stageIn, stageOut } from '../staging.ts';
import { inScratch } from './scratch.ts';

export const environmentFor = (bin: string | undefined, defaults: BatchJob['env']): NodeJS.ProcessEnv => ({
  ...ONE_NODE_MPI,
  ...defaults,
  ...process.env,
  PATH: [bin, process.env.PATH].filter(Boolean).join(delimiter),
});

/** Runs jobs at once, as child processes that end with this one. The caller shares out the cores. */
export function localExecutor(className: string, config: Config, files: FileStore): Executor {
  async function runIn(folder: string, job: BatchJob, watcher: JobWatcher) {
    const bin = await job.localBin?.();
    await stageIn(job.inputs, folder, files);
    const total = { exitCode: 0, cpuSeconds: 0 };
    for (const command of job.commands) {
      const env = environmentFor(bin, { ...job.env, ...((command.ranks ?? 1) === 1 && ONE_RANK_MPI) });
      const { exitCode, cpuSeconds } = await launch(within(bin, command), { cwd: folder, env }, watcher);
      total.exitCode = exitCode;
      total.cpuSeconds += cpuSeconds;
      if (exitCode !== 0) break;
    }
    await requireRoom(folder);
    return { ...total, outputs: await stageOut(job.outputs, folder, files), release: async () => {} };
  }

  return {
    run: (job, watcher) =>
      inScratch(config, (folder) => runIn(folder, job, watcher)).catch((error) => {
        if (!isDiskFull(error)) throw error;
        const cause = `The disk that holds ${join(config.data, 'scratch')} is full`;
        throw new ExecutionFailure('disk-full', className, cause, 'Free some space there, or move SOLIDO_DATA');
      }),
    close: async () => {},
  };
}

/** mpirun puts its own folder first on the PATH, where there may be another program of that name. */
function within(bin: string | undefined, command: Command): Command {
  const [program = '', ...rest] = command.argv;
  return bin && existsSync(join(bin, program)) ? { ...command, argv: [join(bin, program), ...rest] } : command;
}

async function launch(command: Command, place: { cwd: string; env: NodeJS.ProcessEnv }, watcher: JobWatcher) {
  const { signal, onLine } = watcher;
  const writeFailed = new AbortController();
  const { output, ended } = spawnTethered(
    launched(command, MPIRUN),
    place,
    AbortSignal.any([signal, writeFailed.signal]),
  );
  if (onLine)
    createInterface(output)
      .on('line', (line) => onLine(line, command.log))
      .on('error', () => {});
  await pipeline(output, createWriteStream(join(place.cwd, command.log))).catch((error) => writeFailed.abort(error));
  const end = await ended;
  signal.throwIfAborted();
  writeFailed.signal.throwIfAborted();
  return end;
}
