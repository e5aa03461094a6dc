import { ofThisUser, slurm } from './commands.ts';
import { isFinal } from './states.ts';

/** A job's name is its own: no other submission has it, now or in the accounts. */
export interface Submission {
  name: string;
  /** In milliseconds since 1970. */
  time: number;
}

export interface Row {
  id: string;
  state: string;
  reason: string;
}

/** With neither, Slurm has answered and knows no such job. */
export interface Sighting {
  row?: Row | undefined;
  /** Why the controller gave no answer. */
  away?: string;
}

/** However many ask and however urgently, the controller gets this long between polls. */
const REST_MS = 500;
const CLOCK_SLACK_SECONDS = 3600;

const questions = new Set<{ submission: Submission; due: number; answer(sighting: Sighting): void }>();
let timer: NodeJS.Timeout | undefined;
let restUntil = 0;
let isPolling = false;

/** What the next poll finds. One poll answers every question of the process, when the most urgent of them is due. */
export function sight(submission: Submission, withinSeconds: number, signal: AbortSignal): Promise<Sighting> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const question = {
      submission,
      due: performance.now() + 1000 * withinSeconds,
      answer(sighting: Sighting) {
        signal.removeEventListener('abort', withdraw);
        resolve(sighting);
      },
    };
    function withdraw() {
      questions.delete(question);
      schedule();
      reject(signal.reason);
    }
    signal.addEventListener('abort', withdraw);
    questions.add(question);
    schedule();
  });
}

function schedule(): void {
  clearTimeout(timer);
  if (isPolling || questions.size === 0) return;
  const due = Math.max(restUntil, Math.min(...[...questions].map((question) => question.due)));
  timer = setTimeout(poll, Math.max(0, due - performance.now()));
}

async function poll(): Promise<void> {
  // A job that is submitted during a poll may be missing from it, so later questions wait for the next.
  const asked = [...questions];
  questions.clear();
  isPolling = true;
  const sightingOf = await survey(asked.map(({ submission }) => submission));
  isPolling = false;
  restUntil = performance.now() + REST_MS;
  for (const { submission, answer } of asked) answer(sightingOf(submission));
  schedule();
}

async function survey(submissions: Submission[]): Promise<(submission: Submission) => Sighting> {
  const queue = await slurm('squeue', [ofThisUser(), '--all', '--states=all', '--noheader', '--format=%j|%i|%T|%r']);
  if (queue.problem !== undefined) return () => ({ away: queue.problem });
  const queued = rowsIn(queue.output);
  const accounted = await accountsOf(submissions.filter(({ name }) => !queued.has(name)));
  return ({ name }) => ({ row: mostTelling(queued.get(name) ?? accounted.get(name)?.filter(isFinal) ?? []) });
}

/** The controller forgets a job minutes after its end. Where there are no accounts, the job's folder has to tell. */
async function accountsOf(submissions: Submission[]): Promise<Map<string, Row[]>> {
  if (submissions.length === 0) return new Map();
  const age = Math.ceil((Date.now() - Math.min(...submissions.map(({ time }) => time))) / 1000);
  const accounts = await slurm('sacct', [
    `--name=${submissions.map(({ name }) => name).join()}`,
    `--starttime=now-${age + CLOCK_SLACK_SECONDS}`,
    ...[ofThisUser(), '--allocations', '--noheader', '--parsable2', '--format=JobName,JobID,State'],
  ]);
  return rowsIn(accounts.problem === undefined ? accounts.output : '');
}

function rowsIn(table: string): Map<string, Row[]> {
  const rows = table.split('\n').map((line) => {
    const [name = '', id = '', state = '', reason = ''] = line.split('|');
    // As in "CANCELLED by 1000".
    return { name, id, state: state.replace(/ .*/, ''), reason };
  });
  return Map.groupBy(rows, ({ name }) => name);
}

/** A refused submission leaves a row too, and the twin of one that was repeated completes without doing anything. */
const mostTelling = (rows: Row[]): Row | undefined =>
  rows.find((row) => !isFinal(row)) ??
  rows.find(({ state }) => state !== 'COMPLETED' && state !== 'FAILED') ??
  rows.toSorted((one, other) => Number(one.id) - Number(other.id)).at(-1);
