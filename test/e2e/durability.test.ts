import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { folderStore } from '#lib/store/folder-store.ts';
import { recordedOutcome, unpack } from '#lib/tasks/payload.ts';
import { cleanup } from '../support/cleanup.ts';
import { serveIn } from '../support/deployments.ts';
import { descendantsOf, untilGone } from '../support/processes.ts';
import { until } from '../support/waiting.ts';
import { type Workplace, workplace } from '../support/workplace.ts';
import { answerTo, cutoffScan, expectBetween, siliconPoscar, singlePoint, TINY, verified } from './studies.ts';

const defer = cleanup(afterEach);

// On one core, a calculation starts only when the one before it is on record.
const ONE_CORE = ['--cores', '1'];

describe('a study that is hit after its first calculation', () => {
  const study = { ...cutoffScan(), steps: [...cutoffScan([12, 16]).steps, { recipe: 'single-point', method: TINY }] };
  const open = () => workplace(defer, { SOLIDO_ACK_WAIT_SECONDS: '3' });
  let reference: Promise<{ answers: unknown; calculations: string[] }> | undefined;

  async function undisturbed() {
    const place = await open();
    const { answers } = verified(await place.solido('run', place.write('study.yaml', study), ...ONE_CORE));
    // pw.x does not repeat its last digits.
    const close = (value: unknown) => (typeof value === 'number' ? expect.closeTo(value, 6) : value);
    return {
      answers: answers.map((answer) => ({ ...answer, value: close(answer.value) })),
      calculations: place.pw.calculations().sort(),
    };
  }

  async function runUntilMidway(place: Workplace) {
    place.pw.holdAfter(1);
    const command = place.start('run', place.write('study.yaml', study), ...ONE_CORE, '--json');
    return { command, id: await command.studyId(), pw: await place.pw.untilHeld() };
  }

  async function expectAsIfUndisturbed(place: Workplace, ending: ReturnType<Workplace['solido']>) {
    const { answers, cost } = verified(await ending);
    reference ??= undisturbed();
    expect({ answers, calculations: place.pw.calculations().sort() }).toEqual(await reference);
    expect(cost).toMatchObject({ pwRuns: 3, cacheHits: 0 });
    expect(place.entries('scratch')).toEqual([]);
  }

  test('by kill -9 of the planner goes on, with the pw.x that was running', async () => {
    const place = await open();
    const server = await serveIn(place, ...ONE_CORE);
    const { command, id, pw } = await runUntilMidway(place);
    process.kill(server.processOf('planner').pid, 'SIGKILL');
    await until('a new planner to take over', async () => (await place.solido('status', id)).json.status === 'running');
    expect(place.pw.held()).toEqual([pw]);
    expect(descendantsOf(server.pid)).toContainEqual(expect.objectContaining(pw));
    place.pw.release();
    await expectAsIfUndisturbed(place, command.ended);
  });

  test('by kill -9 of the runner goes on', async () => {
    const place = await open();
    const server = await serveIn(place, ...ONE_CORE);
    const { command, pw } = await runUntilMidway(place);
    process.kill(server.processOf('qe-runner').pid, 'SIGKILL');
    await untilGone([pw]);
    place.pw.release();
    await expectAsIfUndisturbed(place, command.ended);
  });

  test('by a restart of "solido serve" goes on, and the waiting command gets its answer', async () => {
    const place = await open();
    const server = await serveIn(place, ...ONE_CORE);
    const { command } = await runUntilMidway(place);
    server.pressCtrlC();
    await server.ended;
    await command.prints(/NATS.* is lost/);
    place.pw.release();
    expect((await serveIn(place, ...ONE_CORE)).url).toBe(server.url);
    await expectAsIfUndisturbed(place, command.ended);
  });

  test('by kill -9 of the embedded process is resumed', async () => {
    // The lease outlasts the test, so it has to be seen that its holder is dead.
    const place = await workplace(defer, { SOLIDO_ACK_WAIT_SECONDS: '3600' });
    const { command, id, pw } = await runUntilMidway(place);
    command.kill('SIGKILL');
    await command.ended;
    await untilGone([pw]);
    place.pw.release();
    expect((await place.solido('status', id)).json.status).toBe('interrupted');
    await expectAsIfUndisturbed(place, place.solido('resume', id, ...ONE_CORE));
  });
});

test('an interrupted relaxation continues from its last geometry', async () => {
  const place = await workplace(defer);
  const study = {
    materials: [{ file: place.write('pushed.vasp', siliconPoscar(0.26)) }],
    method: { ...TINY, preRelax: false },
    steps: [{ recipe: 'relax', options: { cell: false } }],
  };
  place.pw.hangAfter('NEW-OLD atomic charge');
  const command = place.start('run', place.write('study.yaml', study), '--out', 'out', ...ONE_CORE);
  const id = await command.studyId();
  await until('a checkpoint', () => place.entries('checkpoints').length > 0);
  command.pressCtrlC();
  await command.ended;
  place.pw.release();
  const { cost } = verified(await place.solido('resume', id));

  const read = (name: string) => place.read('out/Si/relax/relax', name);
  const secondAtom = (name: string) => Number(/ATOMIC_POSITIONS.*\n.*\n\s*Si\s+(\S+)/.exec(read(name))[1]);
  expect(secondAtom('pw.in')).toBeCloseTo(secondAtom('interrupted-1.out'), 8);
  expect(secondAtom('pw.in')).not.toBeCloseTo(secondAtom('interrupted-1.in'), 4);
  expect(cost.scfIterations).toBe((read('interrupted-1.out') + read('pw.out')).match(/iteration #/g).length);
});

test('bands are still had when the density has been deleted', async () => {
  const place = await workplace(defer);
  const method = { ...TINY, kMesh: [4, 4, 4] };
  const steps = [{ recipe: 'band-structure', options: { geometry: 'as-given' } }];
  place.pw.holdAfter(1);
  const command = place.start('run', place.write('study.yaml', { ...singlePoint(), method, steps }), ...ONE_CORE);
  const id = await command.studyId();
  await place.pw.untilHeld();
  command.pressCtrlC();
  await command.ended;
  place.pw.release();

  const files = folderStore(place.data);
  const keys = place.entries('results').flatMap((prefix) => readdirSync(join(place.data, 'results', prefix)));
  for (const key of keys) {
    const { restart = {} } = await unpack((await recordedOutcome(key, files)).result.value, files);
    for (const [name, ref] of Object.entries<string>(restart))
      if (name.startsWith('charge-density')) rmSync(join(place.data, 'files', ref.slice(0, 2), ref));
  }

  const result = verified(await place.solido('resume', id, '--out', 'out'));
  expectBetween(answerTo(result, 'band_gap'), 0.3, 0.8);
  const paths = readdirSync(join(place.folder, 'out'), { recursive: true }) as string[];
  const remade = paths.find((path) => path.endsWith('density.out'));
  expect(readFileSync(join(place.folder, 'out', remade), 'utf8')).toContain('convergence has been achieved');
});

test('commands that open a new data folder at once all succeed', async () => {
  const place = await workplace(defer);
  const endings = await Promise.all(Array.from({ length: 6 }, () => place.solido('list')));
  expect(endings.map(({ code, stderr }) => [code, stderr])).toEqual(Array(6).fill([0, '']));
});
