import { type Migration, Migrator } from 'kysely/migration';
import { Failure } from '#lib/errors.ts';
import type { Database } from './tables.ts';

/** Applied in the order of their names. A released one is never edited. */
const MIGRATIONS: Record<string, Migration> = {
  '001-studies': {
    async up({ schema }) {
      await schema
        .createTable('studies')
        .ifNotExists()
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('tenant', 'text', (column) => column.notNull())
        .addColumn('title', 'text', (column) => column.notNull())
        .addColumn('status', 'text', (column) => column.notNull())
        .addColumn('created_at', 'text', (column) => column.notNull())
        .addColumn('destination', 'text')
        .addColumn('plan', 'text', (column) => column.notNull())
        .addColumn('outcome', 'text')
        .addColumn('wall_seconds', 'double precision', (column) => column.notNull())
        .addColumn('lease_holder', 'text')
        .addColumn('lease_until', 'double precision', (column) => column.notNull())
        .execute();
      await schema
        .createIndex('studies_by_age')
        .ifNotExists()
        .on('studies')
        .columns(['tenant', 'created_at'])
        .execute();
    },
  },
};

export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  // SQLite gives the migrator no lock, so of two processes that open a new database at once, one has to look again.
  const { error } = await migrator
    .migrateToLatest()
    .then((first) => (first.error ? migrator.migrateToLatest() : first));
  if (!error) return;
  if (!String(error).includes('corrupted migrations')) throw error;
  throw new Failure('The records were written by a later Solido. Use that version, or restore them from a backup.');
}
