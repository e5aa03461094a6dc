import { sql } from 'kysely';
import { Rejection } from '#lib/errors.ts';
import { isGone } from '#lib/process-identity.ts';
import { Outcome, Plan, StudySummary } from '#lib/tasks/planner.ts';
import type { Database, StudyRow } from './tables.ts';

const SUMMARY_COLUMNS = ['id', 'title', 'status', 'created_at', 'destination', 'lease_holder', 'lease_until'] as const;
const UNFINISHED = ['queued', 'running', 'interrupted'];

const isHeld = ({ lease_holder, lease_until }: Pick<StudyRow, 'lease_holder' | 'lease_until'>) =>
  lease_holder !== null && lease_until > Date.now() && !isGone(lease_holder);

/** PostgreSQL's text cannot hold a NUL. */
const storable = (text: string) => text.replaceAll('\0', '\uFFFD');

function summaryOf(row: Pick<StudyRow, (typeof SUMMARY_COLUMNS)[number]>): StudySummary {
  const status = row.status === 'running' && !isHeld(row) ? 'interrupted' : row.status;
  return StudySummary.parse({ ...row, status, createdAt: row.created_at, destination: row.destination ?? undefined });
}

function titleOf({ study, materials }: Plan): string {
  return (
    study.request ??
    `${study.steps.map(({ recipe }) => recipe).join(', ')} of ${materials.map(({ name }) => name).join(', ')}`
  );
}

/** One tenant's studies. */
export function studiesOf(database: Database, tenant: string) {
  const select = () => database.selectFrom('studies').where('tenant', '=', tenant);
  const update = (id: string) =>
    database.updateTable('studies').where('tenant', '=', tenant).where('id', '=', storable(id));

  async function rowOf(id: string): Promise<StudyRow> {
    const row = await select().selectAll().where('id', '=', storable(id)).executeTakeFirst();
    if (!row) throw new Rejection(`There is no study "${id}". "solido list" shows the ones there are.`);
    return row;
  }

  return {
    async create(id: string, plan: Plan, destination: string | undefined): Promise<void> {
      const row = {
        id,
        tenant,
        title: storable(titleOf(plan)),
        status: 'queued',
        created_at: new Date().toISOString(),
        destination: destination ?? null,
        plan: JSON.stringify(plan),
        wall_seconds: 0,
        lease_until: 0,
      };
      await database
        .insertInto('studies')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doNothing())
        .execute();
    },

    async find(id: string) {
      const row = await rowOf(id);
      return {
        ...summaryOf(row),
        plan: Plan.parse(JSON.parse(row.plan)),
        outcome: row.outcome === null ? undefined : Outcome.parse(JSON.parse(row.outcome)),
        wallSeconds: row.wall_seconds,
      };
    },

    async list(limit: number): Promise<StudySummary[]> {
      return (await select().select(SUMMARY_COLUMNS).orderBy('created_at', 'desc').limit(limit).execute()).map(
        summaryOf,
      );
    },

    async cancel(id: string): Promise<void> {
      await update(id).set({ status: 'cancelled' }).where('status', 'in', UNFINISHED).execute();
    },

    async reopen(id: string): Promise<void> {
      await update(id).set({ status: 'queued' }).where('status', 'in', ['cancelled', 'failed', 'unverified']).execute();
    },

    /** Takes the lease on an unfinished study, unless a live planner holds it. */
    async claim(id: string, holder: string, until: number): Promise<boolean> {
      const row = await rowOf(id);
      if (row.lease_holder !== holder && isHeld(row)) return false;
      const { numUpdatedRows } = await update(id)
        .set({ status: 'running', lease_holder: holder, lease_until: until })
        .where('status', 'in', UNFINISHED)
        // The second case is this very statement, repeated because its answer was lost.
        .where((where) => where.or([where('lease_until', '=', row.lease_until), where('lease_holder', '=', holder)]))
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },

    /** False when the study was cancelled, or the lease has passed to another. */
    async renew(id: string, holder: string, until: number, wallSeconds: number): Promise<boolean> {
      const { numUpdatedRows } = await update(id)
        .set({ lease_until: until, wall_seconds: wallSeconds })
        .where('lease_holder', '=', holder)
        .where('status', '=', 'running')
        .executeTakeFirst();
      return numUpdatedRows > 0;
    },

    /** Without an outcome, the study is left as interrupted, or as cancelled if it was. */
    async release(id: string, holder: string, wallSeconds: number, outcome: Outcome | undefined): Promise<void> {
      const ending = outcome
        ? { status: outcome.result.status, outcome: JSON.stringify(outcome) }
        : { status: sql<string>`case status when 'running' then 'interrupted' else status end` };
      await update(id)
        .set({ ...ending, lease_holder: null, lease_until: 0, wall_seconds: wallSeconds })
        .where('lease_holder', '=', holder)
        .execute();
    },
  };
}

export type Studies = ReturnType<typeof studiesOf>;
