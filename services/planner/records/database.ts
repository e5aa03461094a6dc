import type { Config } from '#lib/config.ts';
import type { Database } from './tables.ts';

/** The database that the configuration names, brought up to date. The signal ends any waiting for it. */
export async function openDatabase(
  { data, databaseUrl }: Pick<Config, 'data' | 'databaseUrl'>,
  signal?: AbortSignal,
): Promise<Database> {
  return databaseUrl
    ? (await import('./postgres.ts')).openPostgres(databaseUrl, signal)
    : (await import('./sqlite.ts')).openSqlite(data);
}
