import { join } from 'node:path';
import { SpanKind } from '@opentelemetry/api';
import type { Config } from '../../config.ts';
import type { FileStore } from '../../store/file-store.ts';
import { inSpan } from '../../telemetry/tracing.ts';
import {
  type BatchJob,
  type BatchResult,
  ExecutionFailure,
  type Executor,
  isCancelled,
  type JobReport,
  type JobWatcher,
  jobName,
} from '../executor.ts';
import { readEnding } from '../script.ts';
import { isDiskFull, requireRoom, stageOut } from '../staging.ts';
import { batchScript, unseenRanks, usesPackagedPrograms } from './batch-script.ts';
import { follow } from './follow.ts';
import { findFolder, isStillThere, type JobFolder, makeFolder, readOwn, removeFolder } from './job-folder.ts';
import type { NamedClass } from './schema.ts';
import { canAdopt, cancel, submit } from './submit.ts';

export function slurmExecutor(settings: NamedClass, config: Config, files: FileStore): Executor {
  const root = settings.folder ?? join(config.data, 'jobs');
  const running = new Map<Promise<unknown>, AbortSignal>();

  async function prepare(job: BatchJob, path: string): Promise<JobFolder | undefined> {
    const bin = usesPackagedPrograms(settings) ? await job.localBin?.() : undefined;
    return makeFolder(path, job.inputs, (name) => batchScript(job, settings, name, path, bin), files);
  }

  async function collect(job: BatchJob, { path }: JobFolder): Promise<JobReport> {
    await requireRoom(path);
    const { exitCode, cpuSeconds } = await readEnding(path);
    // Busy ranks use all of their wall time.
    const byTheClock = unseenRanks(job, settings) * Number(await readOwn(path, 'finished'));
    return {
      exitCode,
      cpuSeconds: Math.max(cpuSeconds, byTheClock),
      outputs: await stageOut(job.outputs, path, files),
    };
  }

  /** Returns nothing when the folder holds no job, or is taken away meanwhile. */
  async function runIn(folder: JobFolder, isNew: boolean, job: BatchJob, watcher: JobWatcher) {
    const discard = () => cancel(folder).then(() => removeFolder(folder));
    try {
      if (isNew) await submit(job, folder, settings, watcher);
      else if (await canAdopt(folder, settings, watcher)) watcher.onAdopt?.();
      else return void (await discard());
      await follow(folder, job.resources, settings, watcher);
      const report = await collect(job, folder);
      if (await isStillThere(folder)) return { ...report, release: () => removeFolder(folder) };
    } catch (error) {
      const wasThere = await isStillThere(folder);
      const isUnwanted = isCancelled(watcher.signal);
      if (error instanceof ExecutionFailure || isDiskFull(error) || isUnwanted) await discard();
      watcher.signal.throwIfAborted();
      if (wasThere) throw error;
    }
    return void (await cancel(folder));
  }

  async function run(job: BatchJob, watcher: JobWatcher): Promise<BatchResult> {
    const path = join(root, jobName(job));
    let hasBegun = false;
    const onLine = (line: string, log: string) => {
      hasBegun = true;
      watcher.onLine?.(line, log);
    };
    while (true) {
      watcher.signal.throwIfAborted();
      const found = await findFolder(path);
      const folder = found ?? (await prepare(job, path));
      // Lines are passed on once, so those of a second start are not.
      const told = hasBegun ? { signal: watcher.signal } : { ...watcher, onLine };
      const result = folder && (await runIn(folder, !found, job, told));
      if (result) return result;
    }
  }

  function explain(error: NodeJS.ErrnoException): never {
    const remedy = 'set folder of the class to another place that the compute nodes share';
    if (isDiskFull(error))
      throw new ExecutionFailure('disk-full', settings.name, `${root} is full`, `Free some space there, or ${remedy}`);
    if (['EACCES', 'EROFS', 'ENOTDIR'].includes(error.code ?? '') && error.path?.startsWith(root))
      throw new ExecutionFailure('staging', settings.name, `Solido cannot write to ${root}`, `Allow it, or ${remedy}`);
    throw error;
  }

  return {
    run(job, watcher) {
      const attributes = { 'slurm.job.name': jobName(job) };
      const result = inSpan('slurm job', { kind: SpanKind.CLIENT, attributes }, () => run(job, watcher).catch(explain));
      running.set(result, watcher.signal);
      return result.finally(() => running.delete(result));
    },
    /** Waits for the scancel of jobs that were cancelled. */
    async close() {
      await Promise.allSettled([...running].filter(([, signal]) => signal.aborted).map(([result]) => result));
    },
  };
}
