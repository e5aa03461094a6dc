import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { DEPLOYMENTS } from '../support/deployments.ts';
import { untilGone } from '../support/processes.ts';
import { until } from '../support/waiting.ts';
import type { Workplace } from '../support/workplace.ts';
import { answerTo, singlePoint, TINY, verified } from './studies.ts';

// The tests share a cache, so each has a cutoff of its own.
describe.each(DEPLOYMENTS)('$name', ({ open }) => {
  const defer = cleanup(afterAll);
  let place: Workplace;
  beforeAll(async () => {
    place = await open(defer);
  });
  afterEach(() => place.pw.release());

  async function startHeld(study: object) {
    place.pw.holdAfter(0);
    const command = place.start('run', place.write('study.yaml', study), '--json');
    return { command, id: await command.studyId(), pw: await place.pw.untilHeld() };
  }
  const statusOf = async (id: string) => (await place.solido('status', id)).json.status;

  test('a study is listed, cancelled and resumed', async () => {
    const { command, id, pw } = await startHeld(singlePoint(10));
    expect((await place.solido('list')).json[0]).toMatchObject({ id, status: 'running' });
    expect(await place.solido('cancel', id)).toMatchObject({ code: 0, json: { status: 'cancelled' } });
    expect(await command.ended).toMatchObject({ code: 130, stderr: expect.stringContaining(`solido resume ${id}`) });
    await untilGone([pw]);
    expect(await statusOf(id)).toBe('cancelled');

    place.pw.release();
    const result = verified(await place.solido('resume', id));
    expect((await place.solido('status', id)).json).toMatchObject({ status: 'verified', result });
    expect((await place.solido('cancel', id)).json.status).toBe('verified');
    expect(verified(await place.solido('resume', id, '--out', 'copy'))).toEqual(result);
    expect(JSON.parse(place.read('copy/result.json'))).toEqual(result);
  });

  test.each(['status', 'cancel', 'resume'])('%s rejects an unknown study', async (verb) => {
    expect(await place.solido(verb, 'no.such *')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no study'),
    });
  });

  test('Ctrl-C stops pw.x and leaves the study interrupted', async () => {
    const { command, id, pw } = await startHeld(singlePoint(11));
    command.pressCtrlC();
    expect(await command.ended).toMatchObject({ code: 130, json: { status: 'interrupted' } });
    await untilGone([pw]);
    await until('the scratch to go', () => place.entries('scratch').length === 0);
    expect(await statusOf(id)).toBe('interrupted');
  });

  test('resuming a running study waits for it, and starts nothing', async () => {
    const { command, id } = await startHeld(singlePoint(12));
    const before = place.pw.calculations().length;
    const second = place.start('resume', id, '--json');
    await second.studyId();
    expect(await statusOf(id)).toBe('running');
    place.pw.release();
    expect(verified(await second.ended)).toEqual(verified(await command.ended));
    expect(place.pw.calculations()).toHaveLength(before + 1);
  });

  test('two commands ask the same question at once', async () => {
    const { command } = await startHeld(singlePoint(13));
    const second = place.start('run', 'study.yaml', '--json');
    await second.studyId();
    place.pw.release();
    const [one, other] = [verified(await command.ended), verified(await second.ended)];
    expect(one.id).not.toBe(other.id);
    expect(answerTo(one, 'energy_per_atom')).toBeCloseTo(answerTo(other, 'energy_per_atom'), 5);
  });

  test.each([
    ['SIGKILL', 14],
    ['SIGTERM', 15],
  ])('a pw.x that gets %s from outside fails its study, and is not cached', async (signal, cutoff) => {
    const { command, id, pw } = await startHeld(singlePoint(cutoff));
    process.kill(pw.pid, signal);
    expect(await command.ended).toMatchObject({
      code: 1,
      json: { status: 'failed', reason: expect.stringContaining('killed') },
    });
    place.pw.release();
    expect(verified(await place.solido('resume', id)).cost.pwRuns).toBe(1);
  });

  describe('a step that pw.x cannot do', () => {
    // A cell so compressed has fewer plane waves than bands at this cutoff.
    const materials = [{ name: 'squeezed', formula: 'Al', lattice: { a: 3 } }];
    const hopeless = { recipe: 'single-point', id: 'hopeless', method: { ecutwfc: 5 }, materials: ['squeezed'] };

    test("leaves the others' answers, with exit 3", async () => {
      const steps = [hopeless, { recipe: 'single-point', materials: ['Si'] }];
      const study = place.write('partly.yaml', { materials: [...materials, 'Si'], method: TINY, steps });
      const { code, json } = await place.solido('run', study);
      expect({ code, ...json }).toMatchObject({
        code: 3,
        status: 'unverified',
        reason: expect.stringMatching(/^squeezed, hopeless: /),
      });
      expect(new Set(json.answers.map(({ material }) => material))).toEqual(new Set(['Si']));
    });

    test('alone gives exit 1, and keeps the output that shows why', async () => {
      const study = place.write('hopeless.yaml', { materials, method: TINY, steps: [hopeless] });
      const { code, json } = await place.solido('run', study, '--out', 'hopeless');
      expect({ code, ...json }).toMatchObject({ code: 1, status: 'failed', answers: [] });
      const [, folder] = /The files are in (\S+)\./.exec(json.reason);
      expect(place.read('hopeless', folder, 'pw.out')).toContain('Error in routine');
    });
  });
});
