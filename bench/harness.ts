import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { projectRoot } from '#lib/config.ts';
import { defined } from '#lib/errors.ts';
import type { Quantity } from '#lib/study/quantities.ts';
import { type Answer, Result } from '#lib/study/result.ts';

/** One row of a table, by column. */
export type Row = Record<string, string | number | boolean>;

export interface Case {
  name: string;
  /** `folder` is the case's own, and is still there if the case was interrupted. */
  run(folder: string): Promise<Row[]>;
}

export function timed(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<{ stdout: string; seconds: number }> {
  const started = performance.now();
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      { env: { ...process.env, SOLIDO_OFFLINE: '1', SOLIDO_NATS_URL: '', ...env } },
      (error, stdout) =>
        // An unverified study is a result too.
        error && error.code !== 3 ? reject(error) : resolve({ stdout, seconds: (performance.now() - started) / 1000 }),
    );
  });
}

export const solido = (args: string[], data: string) =>
  timed(join(projectRoot, 'scripts/solido'), [...args, '--json'], { SOLIDO_DATA: data });

export async function ask(args: string[], data: string) {
  const { stdout, seconds } = await solido(['run', ...args], data);
  const result = Result.parse(JSON.parse(stdout));
  const find = (quantity: Quantity, matches: (answer: Answer) => boolean = () => true) =>
    defined(
      result.answers.find((answer) => answer.quantity === quantity && matches(answer)),
      quantity,
    ).value;
  return { ...result, seconds, find };
}

export const rounded = (value: number | string, decimals: number): number => Number(Number(value).toFixed(decimals));

/** Runs a case unless its rows are on file. */
export async function rowsOf(benchCase: Case, folder: string): Promise<Row[]> {
  const file = join(folder, 'rows.json');
  if (!existsSync(file)) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(`${file}.partial`, JSON.stringify(await benchCase.run(folder)));
    await rename(`${file}.partial`, file);
  }
  return JSON.parse(await readFile(file, 'utf8'));
}
