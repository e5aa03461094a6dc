import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { readConfig } from '../../lib/config.ts';
import { provisionScript } from '../../lib/engines/install.ts';
import { scratchCheckout, until } from './checkout.ts';

const { folder, root, home, write, start, run, remove } = scratchCheckout(
  'scripts',
  'infra',
  'lib/engines',
  'lib/config.ts',
  'lib/errors.ts',
  'package.json',
);
const provision = join(root, 'scripts/provision');
const prefix = join(home, 'engines/qe');
const isMarked = () => existsSync(join(prefix, '.installed'));
const specify = (packages: string) => write('infra/environments/qe.txt', `# a tiny engine\n${packages}\n`);

// `micromamba` on PATH is the real tool. With HOLD set it then stays alive for as long as that file exists.
const hold = join(root, 'hold');
const PATH = `${join(root, 'bin')}:${process.env.PATH}`;
beforeAll(() => {
  const env = { ...process.env, SOLIDO_HOME: readConfig().home };
  const tool = execFileSync(provisionScript, ['--conda-tool'], { env }).toString().trim();
  write(
    'bin/micromamba',
    `#!/bin/sh\n"${tool}" "$@" || exit\n[ -z "$HOLD" ] || touch "$HOLD"\nwhile [ -e "$HOLD" ]; do sleep 0.05; done\n`,
  );
});
beforeEach(() => {
  specify('tzdata');
  rmSync(prefix, { recursive: true, force: true });
  rmSync(hold, { force: true });
});
afterAll(remove);

const install = (variables = {}) => start(provision, ['qe'], { PATH, ...variables });

async function heldInstall() {
  const held = install({ HOLD: hold });
  await until(() => existsSync(hold));
  return held;
}

test('installs once, and again when the spec changes', async () => {
  expect(await install().ended).toEqual({ status: 0, stdout: '', stderr: expect.stringContaining('Installed a tiny') });
  expect(existsSync(join(prefix, 'share/zoneinfo/UTC'))).toBe(true);
  expect(await install().ended).toEqual({ status: 0, stdout: '', stderr: '' });

  specify('ca-certificates');
  expect((await install().ended).status).toBe(0);
  expect(existsSync(join(prefix, 'ssl/cacert.pem'))).toBe(true);
  expect(existsSync(join(prefix, 'share/zoneinfo'))).toBe(false);
});

test('installs again after the home was moved', async () => {
  await install().ended;
  const moved = join(folder, 'moved');
  renameSync(home, moved);
  const again = await install({ SOLIDO_HOME: moved }).ended;
  renameSync(moved, home);
  expect(again).toMatchObject({ status: 0, stderr: expect.stringContaining('Installed') });
});

test.each(['SIGINT', 'SIGKILL'])('picks up an install that ended with %s', async (signal) => {
  const first = await heldInstall();
  process.kill(-first.pid, signal);
  await first.ended;
  expect(isMarked()).toBe(false);
  rmSync(join(prefix, 'share'), { recursive: true });

  expect((await install().ended).status).toBe(0);
  expect(existsSync(join(prefix, 'share/zoneinfo/UTC'))).toBe(true);
});

test('a second process waits for the first and does not install again', async () => {
  const first = await heldInstall();
  const second = install();
  await until(() => second.seen.stderr.includes('Waiting'));
  rmSync(hold);
  expect((await first.ended).status).toBe(0);
  expect(await second.ended).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Installing') });
});

test('waits for an installer that outlived its killed script', async () => {
  const first = await heldInstall();
  process.kill(first.pid, 'SIGKILL');
  const second = install();
  await until(() => second.seen.stderr.includes('Waiting'));
  rmSync(hold);
  expect(await second.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('Installed') });
});

test('refuses a home that conda cannot work from', async () => {
  const { status, stderr } = await install({ SOLIDO_HOME: join(folder, 'a:b') }).ended;
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: .*Set SOLIDO_HOME.*\n$/);
});

describe('ensureEngine', () => {
  write(
    'twice.ts',
    `import { readConfig } from './lib/config.ts';
     import { ensureEngine, isInstalled } from './lib/engines/install.ts';
     const config = readConfig();
     const both = Promise.all([ensureEngine('qe', config), ensureEngine('qe', config)]);
     const outcome = await both.catch((error) => error.constructor.name + ': ' + error.message);
     console.log(JSON.stringify({ outcome, installed: isInstalled('qe', config) }));`,
  );

  test('shares one install between calls', async () => {
    const { stdout, stderr } = await run(process.execPath, ['twice.ts'], { PATH });
    expect(JSON.parse(stdout)).toEqual({ outcome: [prefix, prefix], installed: true });
    expect(stderr.match(/Installing|Waiting/g)).toEqual(['Installing']);
  });

  test('fails with one message that names the log', async () => {
    specify('tzdata=0.0.1');
    const log = join(home, 'logs/qe.log');
    const { stdout, stderr } = await run(process.execPath, ['twice.ts'], { PATH });
    expect(JSON.parse(stdout)).toEqual({ outcome: expect.stringContaining(log), installed: false });
    expect(JSON.parse(stdout).outcome).toMatch(/^Failure: Could not install a tiny engine/);
    expect(stderr).not.toContain('Could not');
    expect(readFileSync(log, 'utf8')).toContain('0.0.1');
  });
});

describe('with no conda tool', () => {
  // No flock either, as on macOS.
  const programs = 'awk bash chmod cp curl cut dirname grep ln mkdir mv perl rm sed shasum sleep tail tr uname';
  const bare = join(folder, 'bare');
  beforeAll(() => {
    mkdirSync(bare);
    for (const name of programs.split(' ')) {
      symlinkSync(
        execFileSync('sh', ['-c', `command -v ${name}`])
          .toString()
          .trim(),
        join(bare, name),
      );
    }
  });

  async function installFromMirror(body: Buffer | string) {
    const mirror = createServer((_request, response) => response.end(body)).listen(0, '127.0.0.1');
    await once(mirror, 'listening');
    const SOLIDO_MICROMAMBA_URL = `http://127.0.0.1:${(mirror.address() as any).port}`;
    const result = await install({ PATH: bare, MAMBA_EXE: '', CONDA_EXE: '', SOLIDO_MICROMAMBA_URL }).ended;
    mirror.close();
    return result;
  }

  test('deletes a micromamba with the wrong checksum without running it', async () => {
    const { status, stderr } = await installFromMirror(`#!/bin/sh\nmkdir "${folder}/ran"\n`);
    expect(status).toBe(1);
    expect(stderr).toMatch(/error: .*checksum/);
    expect(readdirSync(join(home, 'mamba/bin'))).toEqual([]);
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });

  // The makers' release is the binary in conda-forge's package, so this also tests the pinned checksum.
  test('installs with the pinned micromamba', async () => {
    const release = readFileSync(join(root, 'infra/micromamba.txt'), 'utf8').split(' ')[0]!;
    specify(`micromamba=${release.replace('-', '=')}`);
    expect((await install().ended).status).toBe(0);
    // From the package cache, because the installed copy has its prefix written into it.
    const record = JSON.parse(readFileSync(join(prefix, `conda-meta/micromamba-${release}.json`), 'utf8'));
    const genuine = readFileSync(join(record.extracted_package_dir, 'bin/micromamba'));

    specify('tzdata');
    expect(await installFromMirror(genuine)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Installed micromamba.*Installed a tiny engine/s),
    });
  });
});
