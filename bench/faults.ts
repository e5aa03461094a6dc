import { readdirSync, readFileSync } from 'node:fs';
import { brokenPromises, runCampaign, studiesOf } from '../test/faults/campaign.ts';
import { type Installation, install } from '../test/faults/installation.ts';
import type { Defer } from '../test/support/cleanup.ts';
import { type Case, type Row, rounded } from './harness.ts';

const [CAMPAIGN, WARM_UP, MEASURED] = [1000, 25, 100];
const MS_PER_TICK = 10;

async function tidily(work: (defer: Defer) => Promise<Row[]>): Promise<Row[]> {
  const steps: (() => unknown)[] = [];
  try {
    return await work((undo) => void steps.unshift(undo));
  } finally {
    for (const undo of steps) await undo();
  }
}

/** The fields of proc_pid_stat(5) from the third on; none if the process has just ended. */
function statOf(pid: number | string): number[] {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ').map(Number);
  } catch {
    return [];
  }
}

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

/** Running totals. A server counts with its children, and a service without, since those are pw.x. */
async function totals({ services, servers, seen, query }: Installation): Promise<Map<string, number>> {
  const all = readdirSync('/proc').filter(Number).map(statOf);
  const found = new Map<string, number>();
  const add = (name: string, value: number) => found.set(name, (found.get(name) ?? 0) + value);
  for (const { name, pid } of services) add(`${name}, CPU ms`, MS_PER_TICK * sum(statOf(pid()).slice(11, 13)));
  for (const [name, { pid }] of Object.entries(servers))
    for (const stat of [statOf(pid()), ...all.filter(([, parent]) => parent === pid())])
      add(`${name}, CPU ms`, MS_PER_TICK * sum(stat.slice(11, 15)));
  // The commands are the only children of this process that end while it measures.
  add('command line, CPU ms', MS_PER_TICK * sum(statOf(process.pid).slice(13, 15)));
  add('platform in all, CPU ms', sum(found.values()));
  add('S3 requests', seen.traffic.requests);
  add('S3 objects', seen.traffic.bytesByObject.size);
  add('S3 bytes', sum(seen.traffic.bytesByObject.values()));
  add(
    'PostgreSQL bytes',
    Number(await query('select sum(pg_column_size(plan) + pg_column_size(outcome)) from studies')),
  );
  return found;
}

export const faults: Case[] = [
  {
    name: 'campaign',
    run: () =>
      tidily(async (defer) => {
        const counts = await runCampaign(defer, CAMPAIGN, (fault) => console.error(`  fault: ${fault}`));
        const broken = brokenPromises(counts, CAMPAIGN);
        return [
          ...Object.entries(counts).map(([measure, value]) => ({ measure, value })),
          { measure: 'broken promises', value: broken.join('; ') || 'none', agrees: broken.length === 0 },
        ];
      }),
  },
  {
    name: 'overhead',
    run: () =>
      tidily(async (defer) => {
        const installation = await install(defer);
        const run = (first: number, count: number) => Promise.all(studiesOf(first, count).map(installation.run));
        await run(0, WARM_UP);
        const before = await totals(installation);
        const results = await run(WARM_UP, MEASURED);
        const spent = [...(await totals(installation))].map(
          ([name, total]) => [name, total - (before.get(name) ?? 0)] as const,
        );
        return [...spent, ['pw.x, CPU ms', 1000 * sum(results.map(({ cost }) => cost.cpuSeconds))] as const].map(
          ([name, value]) => ({ measure: `${name} per calculation`, value: rounded(value / MEASURED, 1) }),
        );
      }),
  },
];
