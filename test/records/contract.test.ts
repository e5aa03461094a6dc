import { hostname } from 'node:os';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { Rejection } from '#lib/errors.ts';
import { currentOutages, Outage } from '#lib/outage.ts';
import { thisProcess } from '#lib/process-identity.ts';
import { seeThrough } from '../../services/planner/lease.ts';
import { openDatabase } from '../../services/planner/records/database.ts';
import { studiesOf } from '../../services/planner/records/studies.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';
import { postgresServer } from '../support/postgres.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';

const [defer, deferToEnd] = [cleanup(afterEach), cleanup(afterAll)];
let postgres: Awaited<ReturnType<typeof postgresServer>>;
beforeAll(async () => {
  postgres = await postgresServer(deferToEnd);
});

const planFor = (request: string) => ({
  study: { request, materials: [{ formula: 'Si' }], steps: [{ recipe: 'relax' }] },
  understood: [],
  attachments: {},
  materials: [],
});
const cost = { wallSeconds: 1, cpuSeconds: 1, pwRuns: 1, scfIterations: 1, cacheHits: 0 };
const outcome = { result: { version: 1, id: 'a', status: 'verified', answers: [], checks: [], cost }, folder: {} };
const soon = () => Date.now() + 600_000;

async function open(config, signal?: AbortSignal) {
  const database = await openDatabase(config, signal);
  defer(() => database.destroy());
  return database;
}

const newPostgres = async () => ({ data: '', databaseUrl: await postgres.newDatabase() });

describe.each([
  { name: 'SQLite', create: async () => ({ data: temporaryFolder(defer), databaseUrl: undefined }) },
  { name: 'PostgreSQL', create: newPostgres },
])('$name', ({ create }) => {
  /** One queued study, as several planners that started at once have it. */
  async function planners(count = 2) {
    const config = await create();
    const databases = await Promise.all(Array.from({ length: count }, () => open(config)));
    const all = databases.map((database) => studiesOf(database, 'lab'));
    await all[0].create('a', planFor('first'), '/out');
    return { all, config, database: databases[0] };
  }

  test('keeps a study once, with its text as it was, for its tenant alone', async () => {
    const { all, database } = await planners();
    const text = `5.43 Å'; drop table studies; -- "\\ 🔬`;
    await all[0].create('b', planFor(text), undefined);
    await all[1].create('b', planFor('delivered again'), undefined);
    expect(await all[1].find('b')).toMatchObject({ title: text, status: 'queued', plan: planFor(text) });
    expect((await all[1].list(10)).map(({ id }) => id).sort()).toEqual(['a', 'b']);
    expect(await studiesOf(database, 'rival').list(10)).toEqual([]);
    await expect(studiesOf(database, 'rival').find('a')).rejects.toThrow(Rejection);
  });

  test('takes a request that holds a NUL', async () => {
    const { all } = await planners(1);
    await all[0].create('b', planFor('Si\0'), undefined);
    expect((await all[0].find('b')).plan.study.request).toBe('Si\0');
    await expect(all[0].find('\0')).rejects.toThrow(Rejection);
  });

  test('gives the lease to one of many planners, and to that one again', async () => {
    const { all } = await planners(5);
    const claim = (index: number) => all[index].claim('a', `${index}@elsewhere`, soon());
    const won = await Promise.all(all.map((_, index) => claim(index)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await claim(won.indexOf(true))).toBe(true);
    expect(await claim(won.indexOf(false))).toBe(false);
  });

  test('passes on a lease that has run out, and then ignores its old holder', async () => {
    const [one, other] = (await planners()).all;
    await one.claim('a', '1@elsewhere', Date.now() - 1);
    expect((await other.find('a')).status).toBe('interrupted');
    expect(await other.claim('a', '2@elsewhere', soon())).toBe(true);
    expect(await one.renew('a', '1@elsewhere', soon(), 1)).toBe(false);
    await one.release('a', '1@elsewhere', 1, undefined);
    expect((await one.find('a')).status).toBe('running');
    await other.release('a', '2@elsewhere', 2.5, outcome);
    expect(await one.find('a')).toMatchObject({ status: 'verified', outcome, wallSeconds: 2.5 });
    expect(await one.claim('a', '1@elsewhere', soon())).toBe(false);
  });

  test('sees that a holder is gone when a restarted container has its process id and host name', async () => {
    const [one, other] = (await planners()).all;
    await one.claim('a', `${process.pid}@${hostname()}@1@earlier`, soon());
    expect(await other.claim('a', `${thisProcess}@now`, soon())).toBe(process.platform === 'linux');
    expect(await one.claim('a', '1@elsewhere', soon())).toBe(false);
  });

  test('stops the holder of a cancelled study, which can be reopened', async () => {
    const [one, other] = (await planners()).all;
    await one.claim('a', '1@elsewhere', soon());
    await other.cancel('a');
    expect(await one.renew('a', '1@elsewhere', soon(), 1)).toBe(false);
    await one.release('a', '1@elsewhere', 1, undefined);
    expect((await one.find('a')).status).toBe('cancelled');
    await other.reopen('a');
    expect(await one.claim('a', '1@elsewhere', soon())).toBe(true);
  });

  test('refuses records of a later version', async () => {
    const { config, database } = await planners(1);
    await sql`insert into kysely_migration values ('999-later', '2999-01-01')`.execute(database);
    await expect(open(config)).rejects.toThrow('later Solido');
  });
});

describe('when PostgreSQL is away', () => {
  test('a study that ends meanwhile waits, and is recorded', async () => {
    const studies = studiesOf(await open(await newPostgres()), 'lab');
    await studies.create('a', planFor('first'), undefined);
    let runs = 0;
    const context = { key: '', tenant: 'lab', signal: new AbortController().signal, progress() {} };
    const ended = seeThrough(studies, 'a', 1, context, async () => {
      runs++;
      await postgres.stop();
      return outcome;
    });
    await until('the outage to be noticed', () => runs > 0 && currentOutages().length > 0);
    await postgres.stop();
    await postgres.start();
    expect(await ended).toEqual(outcome);
    expect([runs, (await studies.find('a')).status]).toEqual([1, 'verified']);
  });

  test('stopping ends the wait, and "solido migrate" waits as long as it is told to', async () => {
    const [config, stopping] = [await newPostgres(), new AbortController()];
    const studies = studiesOf(await open(config, stopping.signal), 'lab');
    const databaseUrl = await postgres.newDatabase();
    const place = await workplace(defer, { SOLIDO_DATABASE_URL: databaseUrl });
    await postgres.stop();
    const listing = studies.list(1);
    stopping.abort();
    await expect(listing).rejects.toThrow(Outage);

    const [patient, hasty] = [place.start('migrate'), await place.solido('migrate', '--wait', '1')];
    await patient.prints(/Waiting for it/);
    await postgres.start();
    expect(hasty).toMatchObject({ code: 1, json: { reason: expect.stringContaining('does not answer') } });
    expect(hasty.stderr).not.toContain(new URL(databaseUrl).password);
    expect((await patient.ended).code).toBe(0);
    expect(await postgres.query('select count(*) from studies', databaseUrl)).toBe('0');
  });
});

test('a wrong password or address is named at once', async () => {
  const url = new URL(await postgres.newDatabase());
  url.password = 'mistaken';
  await expect(open({ databaseUrl: url.href })).rejects.toThrow(/refused a request \(password authentication/);
  await expect(open({ databaseUrl: 'records.db' })).rejects.toThrow('must look like postgres://');
});
