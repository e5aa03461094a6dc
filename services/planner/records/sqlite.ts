import { mkdirSync, statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, type SqliteDatabase, SqliteDialect } from 'kysely';
import { Failure, messageOf } from '#lib/errors.ts';
import { migrate } from './migrations.ts';
import type { Database } from './tables.ts';

const SQLITE_BUSY = 5;
/** The magic numbers of ext, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
const PATIENCE_MS = 10_000;

const unusable = (path: string, error: unknown) =>
  new Failure(`${path} cannot be opened (${messageOf(error)}). Check it, or set SOLIDO_DATA to another folder.`);

async function connect(path: string): Promise<DatabaseSync> {
  // A write-ahead log needs shared memory, so two login nodes on one network home would corrupt it.
  const isLocal = LOCAL_FILE_SYSTEMS.includes(statfsSync(dirname(path)).type);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    let database: DatabaseSync | undefined;
    try {
      database = new DatabaseSync(path, { timeout: PATIENCE_MS });
      database.exec(
        isLocal ? 'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL' : 'PRAGMA journal_mode = DELETE',
      );
      return database;
    } catch (error) {
      database?.close();
      // When two processes switch a new file to WAL at once, SQLite turns one away without waiting.
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY && Date.now() < deadline) continue;
      throw unusable(path, error);
    }
  }
}

/** Node's own SQLite, in the shape that Kysely expects, so that nothing has to be compiled at install. */
function sqlite(database: DatabaseSync): SqliteDatabase {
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

export async function openSqlite(folder: string): Promise<Database> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, 'records.sqlite');
  const database: Database = new Kysely({ dialect: new SqliteDialect({ database: sqlite(await connect(path)) }) });
  await migrate(database).catch(async (error) => {
    await database.destroy();
    throw error instanceof Failure ? error : unusable(path, error);
  });
  return database;
}
