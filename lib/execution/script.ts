import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cpuSecondsIn } from '../tether.ts';
import type { BatchJob, Command, JobReport, JobWatcher } from './executor.ts';

const LOG_MARK = '::solido-log:: ';
const ENDING = '.ending';

export const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** `{ranks}` in the launcher stands for their number. */
export const launched = ({ argv, ranks = 1, threads }: Command, launcher: string[]): string[] => [
  ...(threads ? ['env', `OMP_NUM_THREADS=${threads}`, `OPENBLAS_NUM_THREADS=${threads}`] : []),
  ...(ranks > 1 ? launcher.map((word) => word.replaceAll('{ranks}', String(ranks))) : []),
  ...argv,
];

/**
 * A POSIX shell script that runs the commands in the current folder, and needs only `env` and `tee`. What it prints is
 * for `scriptReader`, and how it went is for `readEnding`.
 */
export function jobScript({ commands, env }: Pick<BatchJob, 'commands' | 'env'>, launcher: string[]): string {
  return [
    ...Object.entries(env).map(([name, value]) => `[ -n "\${${name}+set}" ] || export ${name}=${shellQuote(value)}`),
    'run() {',
    `  log=$1; shift; printf '\\n%s\\n' "${LOG_MARK}$log"`,
    // Without pipefail, a pipeline has only the exit code of its last part.
    `  code=$( { { "$@" </dev/null 2>&1 3>&- 4>&-; echo $? >&4; } | tee "$log" >&3; } 4>&1 )`,
    '  [ "$code" = 0 ]',
    '}',
    'exec 3>&1',
    commands
      .map((command) => `run ${[command.log, ...launched(command, launcher)].map(shellQuote).join(' ')}`)
      .join(' &&\n'),
    `{ echo "\${code:-137}"; times; } >${ENDING}`,
    'exit 0\n',
  ].join('\n');
}

/** Takes the lines that the script prints, and passes them on with the name of their log. */
export function scriptReader(onLine: JobWatcher['onLine']): (line: string) => void {
  let log: string | undefined;
  return (line) => {
    if (line.startsWith(LOG_MARK)) log = line.slice(LOG_MARK.length);
    else if (log) onLine?.(line, log);
  };
}

export async function readEnding(folder: string): Promise<Omit<JobReport, 'outputs'>> {
  const ending = await readFile(join(folder, ENDING), 'utf8');
  return { exitCode: Number.parseInt(ending || '137', 10), cpuSeconds: cpuSecondsIn(ending) };
}
