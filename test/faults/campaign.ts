import type { Result } from '#lib/study/result.ts';
import type { Defer } from '../support/cleanup.ts';
import { until } from '../support/waiting.ts';
import { faultsFor } from './faults.ts';
import { install } from './installation.ts';

const STUDY_SIZE = 25;

/** As cheap as pw.x can be: one argon atom, one k-point, and cutoffs far too low for any other use. */
const CHEAP = { protocol: 'fast', functional: 'PBE', ecutwfc: 10, ecutrho: 40, kMesh: [1, 1, 1] };
const ON_THE_POTENTIAL = { materials: ['Al'], method: { engine: 'mlip' }, steps: ['single-point'] };

/** Studies of the calculations numbered from `first`, which differ in their lattice constant. */
export function studiesOf(first: number, count: number): object[] {
  const materials = Array.from({ length: count }, (_, index) => ({
    name: `Ar-${first + index}`,
    formula: 'Ar',
    lattice: { a: 5.1 + (first + index) / 5000 },
  }));
  return Array.from({ length: Math.ceil(count / STUDY_SIZE) }, (_, index) => ({
    materials: materials.slice(index * STUDY_SIZE, (index + 1) * STUDY_SIZE),
    method: CHEAP,
    steps: ['single-point'],
  }));
}

const repeatsIn = (inputs: string[]) => inputs.length - new Set(inputs).size;

/** Runs an equal share of the calculations through each fault, and counts what became of them. */
export async function runCampaign(defer: Defer, calculations: number, onPhase = (_fault: string) => {}) {
  const installation = await install(defer);
  const { seen } = installation;
  const { faults, counts, deadLetters } = await faultsFor(installation, defer);
  const share = calculations / faults.length;
  const results: Result[] = [];
  let startedAgainForRunner = 0;

  for (const [index, { name, inflict }] of faults.entries()) {
    onPhase(name);
    const studies = [...studiesOf(index * share, share), ...(name === 'mlip' ? [ON_THE_POTENTIAL] : [])];
    const repeatsBefore = repeatsIn(seen.inputs('started'));
    let isOver = false;
    const running = Promise.all(studies.map(installation.run)).finally(() => {
      isOver = true;
    });
    const midway = () =>
      until('results', () => isOver || seen.inputs('recorded').length >= (index + 0.25) * share, 900);
    results.push(...(await Promise.all([running, inflict({ isOver: () => isOver, midway })]))[0]);
    if (name === 'qe-runner') startedAgainForRunner = repeatsIn(seen.inputs('started')) - repeatsBefore;
  }

  const answered = results
    .flatMap(({ answers }) => answers)
    .filter(({ quantity, material }) => quantity === 'energy_per_atom' && material.startsWith('Ar-'));
  const [started, recorded] = [seen.inputs('started'), seen.inputs('recorded')];
  return {
    studies: results.length,
    verified: results.filter(({ status }) => status === 'verified').length,
    studiesOnRecord: Number(await installation.query('select count(*) from studies')),
    answered: new Set(answered.map(({ material }) => material)).size,
    charged: results.reduce((sum, { cost }) => sum + cost.pwRuns, 0),
    recorded: new Set(recorded).size,
    recordedTwice: repeatsIn(recorded),
    startedAfterRecord: seen.startsAfterRecord(),
    startedAgainForRunner,
    startedAgainOtherwise: repeatsIn(started) - startedAgainForRunner,
    /** A runner can die after pw.x has ended and before the result is stored. */
    endedTwice: repeatsIn(seen.inputs('ended')),
    startsOfTheLongOne: started.filter((input) => input === seen.inputs('prolonged')[0]).length,
    deadLetters: await deadLetters(),
    ...counts,
  };
}

export type Counts = Awaited<ReturnType<typeof runCampaign>>;

/** Each of the two runners has one calculation in hand when it is killed. */
const IN_HAND = 2;

/** The promises that the counts show to have been broken. */
export function brokenPromises(counts: Counts, calculations: number): string[] {
  const kept = {
    'every study is verified': counts.verified === counts.studies,
    'every study is on record once': counts.studiesOnRecord === counts.studies,
    'none is lost': counts.answered === calculations && counts.recorded === calculations,
    'each is charged once': counts.charged === calculations,
    'none is recorded twice': counts.recordedTwice === 0,
    'none on record runs again': counts.startedAfterRecord === 0,
    'only those of a killed runner start again':
      counts.startedAgainForRunner <= IN_HAND && counts.startedAgainOtherwise === 0,
    'the long one runs once': counts.startsOfTheLongOne === 1,
    'nothing is given up on': counts.deadLetters === 0,
  };
  return Object.entries(kept).flatMap(([promise, isKept]) => (isKept ? [] : promise));
}
