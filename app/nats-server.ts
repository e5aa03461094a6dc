import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Config } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { Failure } from '#lib/errors.ts';
import { log } from '#lib/telemetry/log.ts';
import { spawnTethered } from '#lib/tether.ts';

/** Starts a JetStream server on a free loopback port. A token keeps the machine's other users out. */
export async function startNatsServer(
  config: Config,
  signal: AbortSignal,
): Promise<{ url: string; ended: Promise<unknown> }> {
  const folder = join(config.data, 'nats');
  const token = randomBytes(24).toString('hex');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, 'server.conf'), `listen: "127.0.0.1:-1"\nauthorization { token: "${token}" }\n`, {
    mode: 0o600,
  });

  const program = join(await ensureEngine('nats', config), 'bin/nats-server');
  const { output, ended } = spawnTethered(
    [program, '--jetstream', '--store_dir', '.', '--config', 'server.conf'],
    { cwd: folder },
    signal,
  );
  const { promise: ready, resolve, reject } = Promise.withResolvers<string>();
  let [address, lastLine] = ['', ''];
  createInterface(output)
    .on('line', (line) => {
      log.debug({ service: 'nats' }, line);
      lastLine = line;
      address ||= /Listening for client connections on (\S+)/.exec(line)?.[1] ?? '';
      if (line.includes('Server is ready')) resolve(`nats://${token}@${address}`);
    })
    .on('close', () => reject(signal.reason ?? new Failure(`nats-server did not start: ${lastLine}`)));
  return { url: await ready, ended };
}
