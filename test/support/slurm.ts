import { execFile, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, test } from '@jest/globals';

const script = resolve('scripts/slurm');
const call = async (...args: string[]) => (await promisify(execFile)(script, args)).stdout.trim();

function slurmIn(state: string) {
  const run = (...command: string[]) => call('run', state, ...command);
  return {
    run,
    /** With this as SLURM_CONF, sacct answers as it does on a site without accounting. */
    unaccounted: join(state, 'unaccounted.conf'),
    bin: join(state, 'bin'),
    controller: (position: 'on' | 'off') => call('controller', state, position),
    /** The jobs that wait or run, and whose name has that text. */
    async queue(name = '') {
      const rows = (await run('squeue', '--noheader', '--format=%i %T %j')).split('\n').filter(Boolean);
      return rows
        .map((row) => row.split(' '))
        .flatMap(([id, state, jobName]) => (jobName.includes(name) ? { id, state } : []));
    },
    /** The id of the last job that was submitted. */
    lastId: async () => Number(/NEXT_JOB_ID\s*= (\d+)/.exec(await run('scontrol', 'show', 'config'))[1]) - 1,
  };
}

export type Slurm = ReturnType<typeof slurmIn>;

/** Tests that share one real Slurm, whose commands are first on the PATH. Where none can run they skip, or in CI fail. */
export function describeWithSlurm(name: string, tests: (slurm: Slurm) => void): void {
  const check = spawnSync(script, ['check'], { encoding: 'utf8' });
  describe(name, () => {
    if (check.status !== 0 && process.env.CI !== 'true') {
      test.skip(`skipped: ${check.stderr.replace('error: ', '').trim()}`, () => {});
      return;
    }
    const state = join(tmpdir(), `solido-slurm-${crypto.randomUUID().slice(0, 8)}`);
    const slurm = slurmIn(state);
    const { PATH } = process.env;
    beforeAll(async () => {
      await call('up', state, String(process.pid));
      process.env.PATH = slurm.bin + delimiter + PATH;
      process.env.SLURM_CONF = join(state, 'slurm.conf');
    });
    tests(slurm);
    afterAll(async () => {
      process.env.PATH = PATH;
      delete process.env.SLURM_CONF;
      await call('down', state);
    });
  });
}
