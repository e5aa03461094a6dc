import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../../telemetry/log.ts';
import { type BatchJob, ExecutionFailure, type JobWatcher } from '../executor.ts';
import { OWN, sbatchOptions } from './batch-script.ts';
import { ofThisUser, slurm } from './commands.ts';
import { type JobFolder, stageOf } from './job-folder.ts';
import { sight } from './queue.ts';
import type { NamedClass } from './schema.ts';
import { isFinal } from './states.ts';

/** After these, the controller may or may not have the job. */
const AWAY = /unable to contact|timed out|zero bytes|temporarily un|try again|standby mode|connection (refused|reset)/i;
const QUEUE_IS_FULL = /(Max|Grp)SubmitJob/;
/** Another process's sbatch may still be on its way for this long after it made the folder. */
const SUBMITTING_MS = 20_000;
const CANCEL = { tries: 5, pauseMs: 1000 };

export async function submit(job: BatchJob, folder: JobFolder, settings: NamedClass, watcher: JobWatcher) {
  const { signal, onStatus } = watcher;
  const args = [...sbatchOptions(job, settings, folder.name, folder.path), join(folder.path, OWN.script)];
  const refusal = (cause: string, remedy: string) => new ExecutionFailure('refused', settings.name, cause, remedy);
  let heardAt = Date.now();

  while (true) {
    signal.throwIfAborted();
    const answer = await slurm('sbatch', args);
    if (answer.problem === undefined) return;
    const { problem, isMissing } = answer;
    if (isMissing) throw refusal('There is no sbatch on the PATH', 'Run Solido on a login node of the cluster');
    if (QUEUE_IS_FULL.test(problem)) heardAt = Date.now();
    else if (!AWAY.test(problem))
      throw refusal(
        `Slurm refused the job: ${problem}`,
        'Correct the partition, account, qos, gres, directives or limits of the class',
      );

    onStatus?.(`waiting for Slurm: ${problem}`);
    let sighting = await sight(folder, settings.pollSeconds, signal);
    for (; sighting.away; sighting = await sight(folder, settings.pollSeconds, signal)) requirePatience(sighting.away);
    if ((sighting.row && !isFinal(sighting.row)) || (await stageOf(folder)).hasStarted) return;
    if (!QUEUE_IS_FULL.test(problem)) requirePatience(problem);
  }

  function requirePatience(problem: string): void {
    if (Date.now() - heardAt < 1000 * settings.patienceSeconds) return;
    throw refusal(`Slurm has not answered for ${settings.patienceSeconds} s: ${problem}`, 'Wait until sinfo answers');
  }
}

/** Whether a folder that was found has a job to follow: one under way, or one whose end says something of the work. */
export async function canAdopt(folder: JobFolder, settings: NamedClass, watcher: JobWatcher): Promise<boolean> {
  if ((await stageOf(folder)).hasFinished) return true;
  for (let within = 0; ; within = settings.pollSeconds) {
    const { row, away } = await sight(folder, within, watcher.signal);
    if ((row && !isFinal(row)) || (await stageOf(folder)).hasFinished) return true;
    if (away) watcher.onStatus?.(`waiting for Slurm: ${away}`);
    else if (row) return ['TIMEOUT', 'OUT_OF_MEMORY'].includes(row.state);
    else if (Math.abs(Date.now() - folder.time) > SUBMITTING_MS) return false;
  }
}

/** By name, which is known even when sbatch's answer was lost. Never rejects. */
export async function cancel({ name }: JobFolder): Promise<void> {
  for (let tries = 1; ; tries++) {
    const answer = await slurm('scancel', [ofThisUser(), `--name=${name}`]);
    if (answer.problem === undefined || answer.isMissing) return;
    if (tries === CANCEL.tries)
      return log.warn({ reason: answer.problem }, `could not cancel a Slurm job; run "scancel --name=${name}"`);
    await sleep(CANCEL.pauseMs);
  }
}
