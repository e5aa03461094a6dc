import { setTimeout as sleep } from 'node:timers/promises';
import { ExecutionFailure, type JobWatcher, type Resources } from '../executor.ts';
import { readEnding, scriptReader } from '../script.ts';
import { requireRoom } from '../staging.ts';
import { isStillThere, type JobFolder, lineFollower, readOwn, stageOf } from './job-folder.ts';
import { type Sighting, sight } from './queue.ts';
import type { NamedClass } from './schema.ts';
import { canNeverStart, failureOf, isFinal } from './states.ts';

const LOOK_SECONDS = 0.5;
/** Slurm soon has a reason for a new job's waiting, and a state for one whose script has ended. */
const SOON_SECONDS = 2;
/** A reason can be left over from before a change of the site's limits. */
const POLLS_TO_GIVE_UP = 2;
/** How long a shared file system may take to show what a node wrote. */
const FILE_DELAY_MS = 65_000;

/**
 * Returns when the commands have run, or the folder has gone. The folder shows the progress and a good end, so the
 * controller can be asked seldom, and only a bad end has to wait for its word.
 */
export async function follow(folder: JobFolder, resources: Resources, settings: NamedClass, watcher: JobWatcher) {
  const ended = new AbortController();
  const signal = AbortSignal.any([watcher.signal, ended.signal]);
  const passLinesOn = lineFollower(folder, scriptReader(watcher.onLine));
  const seen = { latest: undefined as Sighting | undefined, hopeless: 0, overAt: 0, status: '' };
  let [asking, isHurried] = [0, false];

  function ask(withinSeconds: number): void {
    const turn = ++asking;
    const take = (sighting: Sighting) => {
      if (turn !== asking) return;
      const { row, away } = sighting;
      seen.latest = sighting;
      seen.hopeless = row?.state === 'PENDING' && canNeverStart(row.reason) ? seen.hopeless + 1 : 0;
      if (!away && (!row || isFinal(row))) seen.overAt = Date.now();
      else ask(row?.state === 'COMPLETING' ? Math.min(SOON_SECONDS, settings.pollSeconds) : settings.pollSeconds);
    };
    sight(folder, withinSeconds, signal).then(take, () => {});
  }

  function tell({ row, away }: Sighting): void {
    const reason = row?.reason && row.reason !== 'None' ? ` (${row.reason})` : '';
    const status = away ? `waiting for Slurm: ${away}` : `waiting in Slurm's queue as job ${row?.id}${reason}`;
    if (status !== seen.status) watcher.onStatus?.(status);
    seen.status = status;
  }

  ask(Math.min(SOON_SECONDS, settings.pollSeconds));
  try {
    while (true) {
      signal.throwIfAborted();
      // Slurm's word is taken first, so that the files are at least as new as it.
      const { latest, overAt, hopeless } = seen;
      const stage = await stageOf(folder);
      if (!(await isStillThere(folder))) return;
      if (stage.hasStarted) await passLinesOn(stage.hasFinished);
      if (stage.hasFinished && (await readEnding(folder.path)).exitCode === 0) return;

      const { id, state, reason } = latest?.row ?? {};
      if (hopeless >= POLLS_TO_GIVE_UP)
        throw new ExecutionFailure(
          'unschedulable',
          settings.name,
          `Slurm job ${id} can never start: ${reason}`,
          'Bring timeLimitMinutes, cores, memoryGiB, gpus and directives of the class within what its partition and qos allow',
        );
      if (overAt) {
        await requireRoom(folder.path);
        const evidence = { ...stage, id, state, log: await readOwn(folder.path, 'log'), folder: folder.path };
        const failure = failureOf(evidence, settings.name, resources);
        if (!failure) return;
        const mayStillShow = !stage.hasFinished && (state ? state === 'COMPLETED' : failure.kind === 'lost');
        if (!mayStillShow || Date.now() - overAt > FILE_DELAY_MS) throw failure;
      } else if (stage.hasFinished && !isHurried) {
        isHurried = true;
        ask(Math.min(SOON_SECONDS, settings.pollSeconds));
      } else if (latest && !stage.hasStarted) tell(latest);
      await sleep(1000 * Math.min(LOOK_SECONDS, settings.pollSeconds), undefined, { signal });
    }
  } finally {
    ended.abort();
  }
}
