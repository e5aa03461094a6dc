import { execFile, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { projectRoot, readConfig } from '#lib/config.ts';
import { spawnTethered } from '#lib/tether.ts';
import type { Defer } from './cleanup.ts';
import { until } from './waiting.ts';

export const execute = promisify(execFile);

/** The folder of programs of an environment, which is installed if need be. */
export async function programsOf(environment: string): Promise<string> {
  await execute(join(projectRoot, 'scripts/provision'), [environment]);
  return join(readConfig().home, 'engines', environment, 'bin');
}

/** A server that never outlives the test. It is stopped by `crash`, with no time to tidy up, and can be started again. */
export async function daemon(
  defer: Defer,
  command: string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'>,
  isReady: (output: string) => boolean | Promise<boolean>,
  crash: NodeJS.Signals = 'SIGKILL',
) {
  let [pid, stop] = [0, async () => {}];
  async function start(): Promise<void> {
    const tellingPid = ['/bin/sh', '-c', 'echo $$; exec "$@"', 'daemon', ...command];
    const { output, ended } = spawnTethered(tellingPid, options, new AbortController().signal);
    let [printed, hasEnded] = ['', false];
    output.on('data', (text) => {
      printed = (printed + text).slice(-10_000);
    });
    output.on('end', () => {
      hasEnded = true;
    });
    pid = Number.parseInt(String((await once(output, 'data'))[0]), 10);
    stop = async () => {
      if (!hasEnded) process.kill(pid, crash);
      await ended;
    };
    await until(`${command.join(' ')} to be ready`, () => {
      if (hasEnded) throw new Error(`${command.join(' ')} ended with: ${printed}`);
      return isReady(printed);
    });
  }
  defer(() => stop());
  await start();
  return { start, stop: () => stop(), pid: () => pid };
}
