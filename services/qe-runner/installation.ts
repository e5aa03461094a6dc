import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { defined, Failure } from '#lib/errors.ts';
import { environmentFor } from '#lib/execution/local/executor.ts';
import { inScratch } from '#lib/execution/local/scratch.ts';
import { ONE_RANK_MPI } from '#lib/execution/open-mpi.ts';

export interface Installation {
  bin: string;
  version: string;
  parallel: boolean;
}

export async function findInstallation(config: Config): Promise<Installation> {
  if (config.qeBin) return probe(config.qeBin, config);
  const prefix = await ensureEngine('qe', config);
  const versions = (await readdir(join(prefix, 'conda-meta'))).map((name) => /^qe-([\d.]+)-/.exec(name)?.[1]);
  return { bin: join(prefix, 'bin'), version: defined(versions.find(Boolean), 'the qe package'), parallel: true };
}

/** Given no input, pw.x prints its banner and stops. */
async function probe(bin: string, config: Config): Promise<Installation> {
  const banner = await inScratch(config, (cwd) => {
    const { promise, resolve } = Promise.withResolvers<string>();
    const env = environmentFor(bin, { ...ONE_RANK_MPI, OMP_NUM_THREADS: '1' });
    execFile(join(bin, 'pw.x'), { cwd, env, timeout: 60_000 }, (_, stdout) => resolve(stdout)).stdin?.end();
    return promise;
  });
  const version = /Program PWSCF v\.(\S+)/.exec(banner)?.[1];
  if (!version)
    throw new Failure(
      `SOLIDO_QE_BIN is ${bin}, but no pw.x there starts. Correct it, or unset it to use the packaged one.`,
    );
  return { bin, version, parallel: /Parallel version/.test(banner) };
}
