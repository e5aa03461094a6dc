import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { readConfig } from '#lib/config.ts';
import { Interruption, Shutdown } from '#lib/errors.ts';
import { slurmExecutor } from '#lib/execution/slurm/executor.ts';
import { SlurmClass } from '#lib/execution/slurm/schema.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';
import { describeWithSlurm } from '../support/slurm.ts';
import { until } from '../support/waiting.ts';

const AWKWARD = `a b's "c" $HOME \`id\` 100%j; é`;

describeWithSlurm('the Slurm executor', (slurm) => {
  const defer = cleanup(afterEach);

  function site(given = {}) {
    const top = temporaryFolder(defer);
    const data = join(top, AWKWARD);
    const files = folderStore(join(data, 'files'));
    const settings = SlurmClass.parse({ executor: 'slurm', cores: 2, memoryGiB: 1, pollSeconds: 0.1, ...given });
    const executor = slurmExecutor({ ...settings, name: 'big' }, readConfig({}, { SOLIDO_DATA: data }), files);
    const gate = join(top, 'gate');

    /** The script can call `gate`, which returns once the test has opened it. */
    function start(script: string, { key = crypto.randomUUID().slice(0, 8), resources = {}, ...command } = {}) {
      const stop = new AbortController();
      const heard = { lines: [] as string[], statuses: [] as string[], adopted: false };
      const argv = ['bash', '-c', `gate() { until [ -e ${gate} ]; do sleep 0.1; done; }; ${script}`, 'job', AWKWARD];
      const result = executor.run(
        {
          ...{ key, attempt: 1, inputs: {}, env: {}, outputs: ['*.out'] },
          commands: [{ argv, log: 'job.out', ...command }],
          resources: { cores: 1, memoryGiB: 0.1, gpus: 0, seconds: 600, ...resources },
        },
        {
          signal: stop.signal,
          onLine: (line) => heard.lines.push(line),
          onStatus: (status) => heard.statuses.push(status),
          onAdopt: () => Object.assign(heard, { adopted: true }),
        },
      );
      const failure = result.then(
        () => undefined,
        (error) => error,
      );
      const abort = (reason: Error) => {
        stop.abort(reason);
        return failure;
      };
      defer(() => abort(new Interruption('The test is over.')));
      const running = async () => {
        await until('the first line', () => heard.lines.length);
        return (await slurm.queue(key))[0].id;
      };
      return { key, heard, result, failure, abort, running };
    }
    const folders = () => readdirSync(join(data, 'jobs'));
    return { top, data, files, start, folders, open: () => writeFileSync(gate, '') };
  }

  /** Puts a script in front of one of Slurm's commands, which it runs as `real`. */
  function wrap(top: string, command: string, script: string): void {
    mkdirSync(join(top, 'bin'));
    const text = `#!/bin/bash\nargs=("$@"); real() { ${slurm.bin}/${command} "\${args[@]}"; }\n${script}\n`;
    writeFileSync(join(top, 'bin', command), text, { mode: 0o755 });
    const { PATH } = process.env;
    process.env.PATH = `${top}/bin:${PATH}`;
    defer(() => Object.assign(process.env, { PATH }));
  }
  const isForgotten = async (id: string) =>
    !(await slurm.run('squeue', '--states=all', '-ho', '<%i>')).includes(`<${id}>`);

  test('a job gets what its class says, and text stays text', async () => {
    process.env.EXAMPLE_API_KEY = 'made up';
    process.env.SQUEUE_PARTITION = 'urgent';
    defer(() => ['EXAMPLE_API_KEY', 'SQUEUE_PARTITION'].map((name) => delete process.env[name]));
    const { start, files, folders } = site({
      ...{ partition: 'short', account: 'physics', qos: 'normal', gpus: 1, gres: 'gpu:fake:1' },
      ...{ directives: `--comment=${AWKWARD}`, env: { NOTE: AWKWARD }, setup: ['set -eu; cd /', 'export FROM=setup'] },
    });
    const job = start(
      'printf "%s\\n" "$1" "$NOTE" "$FROM $CUDA_VISIBLE_DEVICES [$EXAMPLE_API_KEY]"; /usr/bin/squeue -hj $SLURM_JOB_ID -o "%P %a %l %m %k"; exit 3',
      { resources: { gpus: 1, seconds: 45, memoryGiB: 0.5 } },
    );
    const { exitCode, outputs, release } = await job.result;
    const lines = [AWKWARD, AWKWARD, 'setup 0 []', `short physics 1:00 512M ${AWKWARD}`];
    expect({ exitCode, lines: job.heard.lines }).toEqual({ exitCode: 3, lines });
    expect(String(await files.read(outputs['job.out']))).toBe(`${lines.join('\n')}\n`);
    await release();
    expect(folders()).toEqual([]);
  });

  test('modules come from the login profile, and srun starts the ranks', async () => {
    const { top, start } = site({ modules: ["qe/7.5'x"] });
    writeFileSync(join(top, '.bash_profile'), 'module() { export LOADED="$*"; }\n');
    const { HOME } = process.env;
    process.env.HOME = top;
    defer(() => Object.assign(process.env, { HOME }));
    const job = start('echo "$SLURM_PROCID $LOADED"', { ranks: 2, resources: { cores: 2 } });
    expect((await job.result).exitCode).toBe(0);
    expect(job.heard.lines.sort()).toEqual(["0 load qe/7.5'x", "1 load qe/7.5'x"]);
  });

  test.each([
    [{ partition: 'nowhere' }, {}, 'refused', /Invalid partition name/],
    [{ account: 'nobody' }, {}, 'refused', /Invalid account/],
    [{ gpus: 4 }, { gpus: 4 }, 'refused', /Requested node configuration is not available/],
    [{ directives: '--no-such-option' }, {}, 'refused', /no-such-option/],
    [{ setup: 'ls /no/such/folder' }, {}, 'refused', /No such file.*Correct the modules and setup/],
    [{ partition: 'short' }, { seconds: 120 }, 'unschedulable', /can never start: Partition(TimeLimit|Config)/],
  ])('%j fails by name, and leaves nothing', async (settings, resources, kind, message) => {
    const { start, folders } = site(settings);
    const job = start('true', { resources });
    expect(await job.failure).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(folders()).toEqual([]);
    await until('the queue to empty', async () => (await slurm.queue(job.key)).length === 0);
  });

  test('a job that takes too much memory', async () => {
    const job = site().start('x=$(head -c 60000000 /dev/zero | tr "\\0" x); gate', { resources: { memoryGiB: 0.02 } });
    expect(await job.failure).toMatchObject({ kind: 'out-of-memory' });
  });

  test.each([
    ['CANCELLED', 'lost', (id) => slurm.run('scancel', id)],
    ['PREEMPTED', 'evicted', () => slurm.run('sbatch', '-p', 'urgent', '-n8', '-o', '/dev/null', '--wrap=true')],
    [
      'NODE_FAIL',
      'evicted',
      async () => {
        await slurm.run('scontrol', 'update', 'node=localhost', 'state=down', 'reason=test');
        // This is refused when the node has come back by itself.
        await slurm.run('scontrol', 'update', 'node=localhost', 'state=resume').catch(() => {});
      },
    ],
  ])('a job that ends as %s', async (state, kind, end) => {
    const job = site().start('echo begun; gate');
    await end(await job.running());
    expect(await job.failure).toMatchObject({ kind, message: expect.stringContaining(state) });
  });

  test('one poll serves all jobs, and cancelling removes them', async () => {
    const { top, start, folders } = site({ directives: '--hold' });
    wrap(top, 'squeue', `echo >>${top}/polls; real`);
    const polls = () => (existsSync(join(top, 'polls')) ? readFileSync(join(top, 'polls')).length : 0);

    const jobs = Array.from({ length: 12 }, () => start('true'));
    const allSay = (text: string) => jobs.every(({ heard }) => heard.statuses.at(-1)?.includes(text));
    await until('every job to be seen', () => allSay('JobHeld'));
    const ids = (await slurm.queue('solido')).map(({ id }) => id).join();
    await slurm.run('scontrol', 'update', `job=${ids}`, 'StartTime=now+3600');
    await slurm.run('scontrol', 'release', ids);
    const before = polls();
    await until('every job to be seen again', () => allSay('BeginTime'));
    expect(polls() - before).toBeLessThan(jobs.length / 2);

    await Promise.all(jobs.map((job) => job.abort(new Interruption('Cancelled.'))));
    expect({ queue: await slurm.queue('solido'), folders: folders() }).toEqual({ queue: [], folders: [] });
  });

  test('a controller that is away loses nothing', async () => {
    const { start, open } = site();
    const running = start('echo begun; gate; exit 4');
    const id = Number(await running.running());
    await slurm.controller('off');
    defer(() => slurm.controller('on'));
    const late = start('echo late');
    await until('the submission to wait', () => late.heard.statuses.some((text) => /waiting for Slurm/.test(text)));
    open();
    await slurm.controller('on');
    expect([(await running.result).exitCode, (await late.result).exitCode]).toEqual([4, 0]);
    expect(await slurm.lastId()).toBe(id + 1);
  });

  test('a submission whose answer is lost is not repeated', async () => {
    const { top, start } = site();
    wrap(top, 'sbatch', 'real; echo "sbatch: error: Socket timed out on send/recv operation" >&2; exit 1');
    const before = await slurm.lastId();
    expect((await start('true').result).exitCode).toBe(0);
    expect(await slurm.lastId()).toBe(before + 1);
  });

  test("a qos's limit on submitted jobs is waited out, and its limit on time is not", async () => {
    const { start, open } = site({ qos: 'single' });
    expect(await start('true', { resources: { seconds: 6000 } }).failure).toMatchObject({ kind: 'unschedulable' });

    const first = start('echo begun; gate');
    await first.running();
    const second = start('true');
    await until('the second to wait', () => second.heard.statuses.some((text) => text.includes('MaxSubmitJob')));
    open();
    expect([(await first.result).exitCode, (await second.result).exitCode]).toEqual([0, 0]);
  });

  test('two that want the same job share it', async () => {
    const { start, open } = site();
    const before = await slurm.lastId();
    const jobs = [1, 2].map(() => start('echo begun; gate', { key: 'shared' }));
    await Promise.all(jobs.map((job) => job.running()));
    open();
    const [one, other] = await Promise.all(jobs.map((job) => job.result));
    expect(one.outputs).toEqual(other.outputs);
    expect(await slurm.lastId()).toBe(before + 1);
  });

  test('jobs that the controller has forgotten are adopted, with accounts or without', async () => {
    const { start, open } = site();
    const scripts = {
      late: 'echo begun; sleep 600',
      failed: 'echo begun; gate; exit 5',
      cancelled: 'echo begun; gate',
    };
    const again = (key: string) => start(scripts[key], { key });
    const [late, failed, cancelled] = await Promise.all(
      Object.keys(scripts).map(async (key) => {
        const job = again(key);
        const id = await job.running();
        expect(await job.abort(new Shutdown('Stopping.'))).toBeInstanceOf(Shutdown);
        return id;
      }),
    );
    await slurm.run('scontrol', 'update', `job=${late}`, 'EndTime=now+1');
    await slurm.run('scancel', cancelled);
    open();
    for (const id of [late, failed, cancelled]) await until(`job ${id} to be forgotten`, () => isForgotten(id), 200);

    expect(await again('late').failure).toMatchObject({
      kind: 'deadline',
      message: expect.stringMatching(`job ${late} .*TIMEOUT`),
    });
    const anew = again('cancelled');
    expect({ exitCode: (await anew.result).exitCode, adopted: anew.heard.adopted }).toEqual({
      exitCode: 0,
      adopted: false,
    });

    const { SLURM_CONF } = process.env;
    process.env.SLURM_CONF = slurm.unaccounted;
    defer(() => Object.assign(process.env, { SLURM_CONF }));
    const adopted = again('failed');
    expect((await adopted.result).exitCode).toBe(5);
    expect(adopted.heard).toMatchObject({ adopted: true, lines: ['begun'] });
  });
});
