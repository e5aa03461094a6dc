import { Kysely, PostgresDialect, type PostgresPool } from 'kysely';
import { DatabaseError, Pool } from 'pg';
import { Failure, SolidoError } from '#lib/errors.ts';
import { causeOf, isNetworkFault, Outage, patiently } from '#lib/outage.ts';
import { log } from '#lib/telemetry/log.ts';
import { migrate } from './migrations.ts';
import type { Database } from './tables.ts';

/**
 * SQLSTATEs (appendix A of PostgreSQL's manual): a broken connection, a lack of resources, a server that is stopping
 * or starting, a transaction rolled back by the server, and a standby that has yet to be promoted.
 */
const PASSING_STATE = /^(08|53|57P0[1235]|40|25006)/;
/** The client gives these no code. */
const LOST_CONNECTION = /connection terminated|timeout|not queryable/i;

const isPassing = (error: unknown) =>
  error instanceof DatabaseError
    ? PASSING_STATE.test(error.code ?? '')
    : isNetworkFault(error) || LOST_CONNECTION.test(causeOf(error));

/** The server has to answer now, or this ends in an `Outage`. Later outages are waited out, until the signal aborts. */
export async function openPostgres(address: string, signal?: AbortSignal): Promise<Database> {
  const url = URL.parse(address);
  if (!url || !/^postgres(ql)?:$/.test(url.protocol))
    throw new Failure('SOLIDO_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE.');
  function explain(error: unknown): never {
    if (error instanceof SolidoError) throw error;
    const title = `PostgreSQL at ${url?.host}`;
    throw isPassing(error)
      ? new Outage(`${title} does not answer (${causeOf(error)}). Check it, and SOLIDO_DATABASE_URL.`)
      : new Failure(`${title} refused a request (${causeOf(error)}). Check SOLIDO_DATABASE_URL.`);
  }

  const pool = new Pool({
    connectionString: address,
    application_name: 'solido',
    max: 8,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
  });
  // Unheard, the error of a connection that breaks between queries would end the process.
  const note = (error: Error) => log.debug({ reason: error.message }, 'a connection to PostgreSQL broke');
  pool.on('error', note).on('connect', (client) => client.on('error', note));
  try {
    await migrate(new Kysely({ dialect: new PostgresDialect({ pool }) }));
  } catch (error) {
    await pool.end();
    explain(error);
  }

  // Each statement is repeated by itself, on any connection, so each has to be idempotent.
  async function query(statement: string, parameters: unknown[]) {
    if (/^(begin|start transaction)\b/.test(statement)) throw new Error('The records take single statements only.');
    return patiently(() => pool.query(statement, parameters).catch(explain), signal);
  }
  const patientPool = { connect: async () => ({ query, release() {} }), end: () => pool.end(), options: pool.options };
  return new Kysely({ dialect: new PostgresDialect({ pool: patientPool as unknown as PostgresPool }) });
}
