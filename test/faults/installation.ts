import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '#lib/config.ts';
import { Result } from '#lib/study/result.ts';
import { SERVICE_NAMES, type ServiceName } from '#lib/tasks/task.ts';
import { type Defer, temporaryFolder } from '../support/cleanup.ts';
import { daemon, execute, programsOf } from '../support/daemon.ts';
import { freePorts, LOOPBACK } from '../support/ports.ts';
import { postgresServer } from '../support/postgres.ts';
import { s3Server } from '../support/s3.ts';
import { witness } from './witness.ts';

export const ACK_WAIT_SECONDS = 2;

/** With two of each, a lease or a calculation has somewhere to go by mistake. */
const DOUBLED: ServiceName[] = ['planner', 'qe-runner'];
const SOLIDO = [process.execPath, join(projectRoot, 'app/main.ts')] as const;

export type Installation = Awaited<ReturnType<typeof install>>;

/** NATS, PostgreSQL, S3 and the services, each a process with a folder of its own. */
export async function install(defer: Defer) {
  const [postgres, s3, natsBin] = await Promise.all([postgresServer(defer), s3Server(defer), programsOf('nats')]);
  const [port] = await freePorts(1);
  const nats = await daemon(
    defer,
    [join(natsBin, 'nats-server'), '--jetstream', '--store_dir', '.', '--addr', LOOPBACK, '--port', String(port)],
    { cwd: temporaryFolder(defer) },
    (output) => output.includes('Server is ready'),
  );
  const seen = await witness(defer, s3.endpoint);
  const [natsUrl, databaseUrl] = [`nats://${LOOPBACK}:${port}`, await postgres.newDatabase()];
  const filesUrl = s3.newStore(seen.endpoint);

  function apart() {
    const cwd = temporaryFolder(defer);
    const env = {
      ...process.env,
      ...s3.env,
      SOLIDO_OFFLINE: '1',
      SOLIDO_DATA: cwd,
      SOLIDO_NATS_URL: natsUrl,
      SOLIDO_DATABASE_URL: databaseUrl,
      SOLIDO_FILES_URL: filesUrl,
      SOLIDO_QE_BIN: seen.bin,
      SOLIDO_ACK_WAIT_SECONDS: String(ACK_WAIT_SECONDS),
      SOLIDO_EXECUTION: '',
      SOLIDO_MONITOR: '',
      SOLIDO_LOG: '',
    };
    return { cwd, env };
  }

  const services = await Promise.all(
    [...SERVICE_NAMES, ...DOUBLED].map(async (name) => {
      const command = [...SOLIDO, 'serve', name, '--cores', '1'];
      return { name, ...(await daemon(defer, command, apart(), (output) => output.includes('"msg":"ready"'))) };
    }),
  );

  return {
    servers: { NATS: nats, PostgreSQL: postgres, S3: s3 },
    services,
    seen,
    natsUrl,
    query: (statement: string) => postgres.query(statement, databaseUrl),
    /** Runs a study as a user would, and reads the result from the study folder. */
    async run(study: object): Promise<Result> {
      const options = apart();
      writeFileSync(join(options.cwd, 'study.yaml'), JSON.stringify(study));
      const stop = new AbortController();
      defer(() => stop.abort());
      await execute(SOLIDO[0], [SOLIDO[1], 'run', 'study.yaml', '--out', 'out'], {
        ...options,
        signal: stop.signal,
        maxBuffer: 2 ** 26,
      });
      return Result.parse(JSON.parse(readFileSync(join(options.cwd, 'out/result.json'), 'utf8')));
    },
  };
}
