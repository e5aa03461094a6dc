import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { serveIn } from '../support/deployments.ts';
import { descendantsOf, untilGone } from '../support/processes.ts';
import { until } from '../support/waiting.ts';
import { type Command, type Workplace, workplace } from '../support/workplace.ts';
import { TINY, verified } from './studies.ts';

const defer = cleanup(afterEach);

const TWO_RANKS = { ...TINY, kMesh: [6, 6, 6] };
const MPIRUN = /^\S*(mpirun|prterun) /;

const STOPS = [
  { name: 'Ctrl-C', stop: (command: Command) => command.pressCtrlC(), orderly: true },
  { name: 'kill -9', stop: (command: Command) => command.kill('SIGKILL'), orderly: false },
];

/** Starts a study that has pw.x on two ranks and a Python worker, all under `host` if there is one. */
async function busyProcesses(place: Workplace, host?: Command) {
  const steps = [
    { recipe: 'single-point', method: TWO_RANKS },
    { recipe: 'relax', method: { engine: 'mlip' } },
  ];
  place.pw.holdAfter(0);
  const command = place.start('run', place.write('study.yaml', { materials: ['Si'], steps }), '--cores', '2');
  await place.pw.untilHeld();
  const processes = await until('mpirun, two ranks and Python', () => {
    const found = descendantsOf((host ?? command).pid);
    const count = (program: RegExp) => found.filter(({ command }) => program.test(command)).length;
    return count(MPIRUN) > 0 && count(/^\S*pw\.x /) === 2 && count(/^\S*python /) > 0 && found;
  });
  return { command, processes };
}

test.each(STOPS)('$name of a run leaves no process, and no scratch after the next start', async ({ stop, orderly }) => {
  const place = await workplace(defer);
  const { command, processes } = await busyProcesses(place);
  stop(command);
  expect((await command.ended).code).toBe(orderly ? 130 : null);
  await untilGone(processes);
  expect(place.entries('scratch')).toHaveLength(orderly ? 0 : 1);
  await place.solido('list');
  expect(place.entries('scratch')).toEqual([]);
});

test.each(STOPS)('$name of "solido serve" leaves no process and no scratch', async ({ stop, orderly }) => {
  const place = await workplace(defer);
  const server = await serveIn(place, '--cores', '2');
  const { command, processes } = await busyProcesses(place, server);
  expect(processes).toContainEqual(expect.objectContaining({ command: expect.stringMatching(/^\S*nats-server /) }));
  stop(server);
  await untilGone(processes);
  expect((await server.ended).code).toBe(orderly ? 0 : null);
  expect(place.entries('scratch')).toEqual([]);

  command.pressCtrlC();
  expect((await command.ended).code).toBe(130);
});

test.each(STOPS.flatMap((way) => ['nats-server', 'serve planner'].map((program) => ({ ...way, program }))))(
  '$name of "solido serve" as it starts $program leaves no process',
  async ({ stop, program }) => {
    const server = (await workplace(defer)).start('serve');
    const processes = await until(program, () => {
      const found = descendantsOf(server.pid);
      return found.some(({ command }) => command.includes(program)) && found;
    });
    stop(server);
    await untilGone([server, ...processes]);
    expect((await server.ended).stderr).not.toMatch(/^\s+at /m);
  },
);

test.each(['SIGTERM', 'SIGKILL'])('an mpirun that gets %s leaves no rank, and nothing in the cache', async (signal) => {
  const place = await workplace(defer);
  place.pw.holdAfter(0);
  const study = { materials: ['Si'], method: TWO_RANKS, steps: ['single-point'] };
  const command = place.start('run', place.write('study.yaml', study), '--cores', '2');
  await place.pw.untilHeld();
  const processes = descendantsOf(command.pid);
  process.kill(processes.find(({ command }) => MPIRUN.test(command)).pid, signal);
  expect((await command.ended).code).toBe(1);
  await untilGone(processes);
  place.pw.release();
  verified(await place.solido('resume', await command.studyId(), '--cores', '1'));
});

test('a second "solido serve" on one data folder is refused, and the first goes on', async () => {
  const place = await workplace(defer);
  const { url } = await serveIn(place);
  await expect(serveIn(place)).rejects.toThrow('already serving');
  place.env.SOLIDO_NATS_URL = url;
  expect(await place.solido('list')).toMatchObject({ code: 0, json: [] });
});

test('"solido serve" ends with a message when a service cannot start', async () => {
  const place = await workplace(defer);
  mkdirSync(join(place.data, 'records.sqlite'), { recursive: true });
  const server = place.start('serve');
  await server.prints(/records\.sqlite/);
  await server.prints(/The planner service did not start/);
  expect((await server.ended).code).toBe(1);
});
