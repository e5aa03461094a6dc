import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Defer, temporaryFolder } from './cleanup.ts';
import { daemon, execute, programsOf } from './daemon.ts';
import { freePorts, LOOPBACK } from './ports.ts';

/** PostgreSQL refuses to be root. In a user namespace, root has another number and no privileges, but keeps its files. */
const UNPRIVILEGED = process.getuid?.() === 0 ? ['unshare', '--user', '--map-user=65534', '--map-group=65534'] : [];

/** A real PostgreSQL on a loopback port, which keeps its address and its data when it is started again. */
export async function postgresServer(defer: Defer) {
  const [bin, [port]] = await Promise.all([programsOf('postgresql'), freePorts(1)]);
  const folder = temporaryFolder(defer);
  const [data, password] = [join(folder, 'data'), randomBytes(12).toString('hex')];
  const urlOf = (database: string) => `postgres://solido:${password}@${LOOPBACK}:${port}/${database}`;
  const command = (program: string, ...args: string[]) => [...UNPRIVILEGED, join(bin, program), ...args];
  const run = ([program = '', ...args]: string[]) => execute(program, args, { cwd: folder });

  writeFileSync(join(folder, 'password'), password);
  const access = ['--username=solido', '--pwfile=password', '--auth=scram-sha-256'];
  await run(command('initdb', data, ...access, '--encoding=UTF8', '--locale=C', '--no-sync'));
  const server = await daemon(
    defer,
    command('postgres', '-D', data, '-h', LOOPBACK, '-p', String(port), '-k', ''),
    { cwd: folder },
    (output) => output.includes('ready to accept connections'),
    // An immediate shutdown: connections are cut, and the next start has to recover.
    'SIGQUIT',
  );
  const query = async (statement: string, url = urlOf('postgres')) =>
    (await run(command('psql', url, '--no-psqlrc', '--no-align', '--tuples-only', '-c', statement))).stdout.trim();

  let databases = 0;
  return {
    ...server,
    query,
    /** The URL of a new, empty database. */
    async newDatabase(): Promise<string> {
      const name = `records_${++databases}`;
      await query(`create database ${name}`);
      return urlOf(name);
    },
  };
}
