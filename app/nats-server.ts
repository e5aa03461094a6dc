import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import type { Config } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { Failure, Rejection } from '#lib/errors.ts';
import { isGone, thisProcess } from '#lib/process-identity.ts';
import { log } from '#lib/telemetry/log.ts';
import { spawnTethered } from '#lib/tether.ts';

const HOST = '127.0.0.1';

const Address = z.object({ port: z.int(), token: z.string(), owner: z.string() });

/** The port if it is free. For 0, any free one. */
async function freePort(port: number): Promise<number> {
  const trial = createServer((socket) => socket.destroy()).listen(port, HOST);
  await once(trial, 'listening');
  const address = trial.address() as AddressInfo;
  await once(trial.close(), 'close');
  return address.port;
}

/** The last server's address where it can be had, so that commands which wait for that one find this one. */
async function claimAddress(folder: string): Promise<z.infer<typeof Address>> {
  const path = join(folder, 'address.json');
  const last = existsSync(path) ? Address.parse(JSON.parse(await readFile(path, 'utf8'))) : undefined;
  const port = await freePort(last?.port ?? 0).catch(() => {
    // Two servers would corrupt the queues in one folder.
    if (last && !isGone(last.owner))
      throw new Rejection(`Process ${last.owner} is already serving this SOLIDO_DATA. Use that one, or stop it first.`);
    return freePort(0);
  });
  const token = port === last?.port ? last.token : randomBytes(24).toString('hex');
  const address = { port, token, owner: thisProcess };
  await writeFile(path, JSON.stringify(address), { mode: 0o600, flush: true });
  return address;
}

/** Starts a JetStream server on a loopback port. A token keeps the machine's other users out. */
export async function startNatsServer(
  config: Config,
  signal: AbortSignal,
): Promise<{ url: string; ended: Promise<unknown> }> {
  const folder = join(config.data, 'nats');
  const program = join(await ensureEngine('nats', config), 'bin/nats-server');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { port, token } = await claimAddress(folder);
  await writeFile(join(folder, 'server.conf'), `listen: "${HOST}:${port}"\nauthorization { token: "${token}" }\n`, {
    mode: 0o600,
  });

  const { output, ended } = spawnTethered(
    [program, '--jetstream', '--store_dir', '.', '--config', 'server.conf'],
    { cwd: folder },
    signal,
  );
  const { promise: ready, resolve, reject } = Promise.withResolvers<string>();
  let lastLine = '';
  createInterface(output)
    .on('line', (line) => {
      log.debug({ service: 'nats' }, line);
      lastLine = line;
      if (line.includes('Server is ready')) resolve(`nats://${token}@${HOST}:${port}`);
    })
    .on('close', () => reject(signal.reason ?? new Failure(`nats-server did not start: ${lastLine}`)));
  return { url: await ready, ended };
}
