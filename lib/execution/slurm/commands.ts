import { execFile } from 'node:child_process';

export type Answer = { output: string; problem?: undefined } | { problem: string; isMissing: boolean };

const LONGEST_COMMAND_MS = 120_000;

const WITHHELD = [
  // A user's defaults for these commands would hide jobs, or ask questions.
  /^(SQUEUE|SACCT|SCANCEL)_|^SBATCH_(WAIT|ARRAY_INX|CLUSTERS|ERROR)$/,
  // When Solido itself runs in a job, that job's allocation is not the new one's.
  /^SLURM_(?!CONF|MPI_TYPE$|ACCOUNT$)/,
  // sbatch hands its environment to the controller, which keeps it on disk.
  /^(SOLIDO|AWS|OTEL)_|^PGPASSWORD$|_(API_KEY|TOKEN|SECRET|PASSWORD)$/,
];

/** Runs one of Slurm's commands, without a shell. Never rejects. */
export function slurm(command: 'sbatch' | 'squeue' | 'sacct' | 'scancel', args: string[]): Promise<Answer> {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !WITHHELD.some((pattern) => pattern.test(name))),
  );
  return new Promise((resolve) => {
    execFile(command, args, { env, timeout: LONGEST_COMMAND_MS, maxBuffer: 2 ** 28 }, (error, output, said) => {
      if (!error) return resolve({ output });
      const problem = error.signal ? `${command} timed out or was stopped` : inOneLine(said || error.message);
      resolve({ problem, isMissing: error.code === 'ENOENT' });
    });
  });
}

export const inOneLine = (text: string): string =>
  text
    .trim()
    .replace(/^\w+: (error|fatal): /gm, '')
    .replace(/\.?\s*\n\s*/g, '; ')
    .replace(/\.$/, '');

export const ofThisUser = (): string => `--user=${process.getuid?.()}`;
