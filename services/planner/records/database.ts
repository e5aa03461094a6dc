import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import { migrate } from './migrations.ts';

export interface StudyRow {
  id: string;
  tenant: string;
  title: string;
  status: string;
  created_at: string;
  destination: string | null;
  /** JSON. */
  plan: string;
  /** JSON. */
  outcome: string | null;
  /** Summed over every attempt to run it. */
  wall_seconds: number;
  lease_holder: string | null;
  /** Milliseconds since the Unix epoch. */
  lease_until: number;
}

export type Database = Kysely<{ studies: StudyRow }>;

/** Node's own SQLite, in the shape that Kysely expects, so that nothing has to be compiled at install. */
function sqlite(path: string): SqliteDatabase {
  const database = new DatabaseSync(path, { timeout: 10_000 });
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  return {
    close: () => database.close(),
    prepare(sql) {
      const statement = database.prepare(sql);
      return {
        reader: statement.columns().length > 0,
        all: (parameters) => statement.all(...(parameters as SQLInputValue[])),
        run: (parameters) => statement.run(...(parameters as SQLInputValue[])),
        iterate: (parameters) => statement.iterate(...(parameters as SQLInputValue[])),
      };
    },
  };
}

export async function openDatabase(folder: string): Promise<Database> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const database: Database = new Kysely({
    dialect: new SqliteDialect({ database: sqlite(join(folder, 'records.sqlite')) }),
  });
  await migrate(database);
  return database;
}
