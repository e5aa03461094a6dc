import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { readConfig } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { answerTo, singlePoint, verified } from '../e2e/studies.ts';
import { cleanup } from '../support/cleanup.ts';
import { describeWithSlurm } from '../support/slurm.ts';
import { until } from '../support/waiting.ts';
import { workplace } from '../support/workplace.ts';

describeWithSlurm('studies on Slurm', (slurm) => {
  const defer = cleanup(afterEach);

  async function loginNode(settings: object, study: object = singlePoint()) {
    const place = await workplace(defer, { SOLIDO_QE_BIN: '', SOLIDO_EXECUTION: 'execution.yaml' });
    const cluster = { executor: 'slurm', cores: 2, memoryGiB: 4, pollSeconds: 1, ...settings };
    place.write('execution.yaml', { classes: { cluster } });
    place.write('study.yaml', study);
    return place;
  }

  let embedded: Promise<number>;
  async function expectEmbeddedAnswer(result) {
    embedded ??= workplace(defer)
      .then((place) => place.solido('run', place.write('study.yaml', singlePoint())))
      .then((ended) => answerTo(verified(ended), 'energy_per_atom'));
    expect(answerTo(result, 'energy_per_atom')).toBeCloseTo(await embedded, 4);
  }

  /** The site's own pw.x: the real one, of which the first is frozen in its second iteration while `hold` exists. */
  async function withHeldPw(settings = {}) {
    const real = join(await ensureEngine('qe', readConfig()), 'bin/pw.x');
    const place = await loginNode({ setup: 'PATH=$SITE_BIN:$PATH', ...settings });
    const bin = join(place.folder, 'site');
    place.env.SITE_BIN = bin;
    mkdirSync(bin);
    const script = `#!/bin/bash
      export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self
      mkdir ${bin}/first 2>/dev/null || exec ${real} "$@"
      exec ${real} "$@" > >(while IFS= read -r line; do
        echo "$line"
        [[ $line == *'iteration #  2'* ]] || continue
        kill -STOP $$; touch ${bin}/held
        while [[ -e ${bin}/hold ]]; do sleep 0.1; done
        kill -CONT $$
      done)`;
    writeFileSync(join(bin, 'pw.x'), script, { mode: 0o755 });
    writeFileSync(join(bin, 'hold'), '');
    const command = place.start('run', 'study.yaml', '--json');
    const id = await command.studyId();
    await until('pw.x to be held', () => existsSync(join(bin, 'held')), 200);
    return { place, command, id, release: () => rmSync(join(bin, 'hold')) };
  }

  test('a study in a GPU class gives the embedded answer', async () => {
    const place = await loginNode({ gpus: 2 });
    const result = verified(await place.solido('run', 'study.yaml', '--out', 'out'));
    await expectEmbeddedAnswer(result);
    const id = String(await slurm.lastId());
    const account = () => slurm.run('sacct', '-XnP', `--jobs=${id}`, '--format=State,AllocTRES');
    await until('the accounts', async () => (await account()).startsWith('COMPLETED'));
    expect(await account()).toContain('gres/gpu=2');
    const [output] = globSync('out/**/pw.out', { cwd: place.folder });
    expect(place.read(output)).toMatch(/running on +2 processor/);
    expect(place.entries('jobs')).toEqual([]);
  });

  test('the potential runs in a job too', async () => {
    const study = { materials: ['Si'], method: { engine: 'mlip', potential: 'sevennet-0' }, steps: ['single-point'] };
    const place = await loginNode({ takes: 'mlip', cores: 1 }, study);
    const before = await slurm.lastId();
    const here = await workplace(defer);
    const [inJob, embedded] = await Promise.all([
      place.solido('run', 'study.yaml'),
      here.solido('run', here.write('study.yaml', study)),
    ]);
    expect(answerTo(inJob.json, 'energy_per_atom')).toBeCloseTo(answerTo(embedded.json, 'energy_per_atom'), 4);
    expect(await slurm.lastId()).toBe(before + 1);
  });

  test('after a lost login and kill -9, resume adopts the job', async () => {
    const { place, command, id, release } = await withHeldPw();
    const [job] = await slurm.queue();
    command.kill('SIGHUP');
    await command.ended;
    expect(await slurm.queue()).toEqual([job]);

    const second = place.start('resume', id, '--json');
    await second.prints(/scf: /);
    second.kill('SIGKILL');
    await second.ended;
    expect(await slurm.queue()).toEqual([job]);

    release();
    await expectEmbeddedAnswer(verified(await place.solido('resume', id)));
    expect(await slurm.lastId()).toBe(Number(job.id));
  });

  test.each(['solido cancel', 'Ctrl-C'])('%s cancels the job', async (how) => {
    const { place, command, id } = await withHeldPw();
    if (how === 'Ctrl-C') command.pressCtrlC();
    else await place.solido('cancel', id);
    expect((await command.ended).code).toBe(130);
    await until('the queue to empty', async () => (await slurm.queue()).length === 0);
    expect(place.entries('jobs')).toEqual([]);
  });

  test('a refused submission fails the study with the reason', async () => {
    const { code, json } = await (await loginNode({ partition: 'nowhere' })).solido('run', 'study.yaml');
    expect({ code, reason: json.reason }).toEqual({
      code: 1,
      reason: expect.stringMatching(/Invalid partition.*cluster/),
    });
  });

  test('a run stops cleanly before its time limit, and goes on in the next job', async () => {
    const before = await slurm.lastId();
    const { place, command, release } = await withHeldPw({ timeLimitMinutes: 0.2 });
    const heldAt = Date.now();
    const input = readFileSync(join(place.data, 'jobs', place.entries('jobs')[0], 'pw.in'), 'utf8');
    const seconds = Number(/max_seconds\s*=\s*([\d.]+)/.exec(input)[1]);
    await until('its time to be up', () => Date.now() - heldAt > 1000 * seconds);
    release();
    await expectEmbeddedAnswer(verified(await command.ended));
    expect(await slurm.lastId()).toBeGreaterThan(before + 1);
  });
});
