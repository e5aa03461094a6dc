import { existsSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { scratchCheckout } from './checkout.ts';

const { folder, root, write, run, remove } = scratchCheckout('scripts', 'infra');
const launch = (...args: string[]) => run(join(root, 'scripts/solido'), args);
const has = (name: string) => existsSync(join(root, 'node_modules', name));

/** Locks one production and one development package, both local tarballs. */
async function lockPackages(version: string) {
  for (const name of ['needed', 'jest']) {
    write(`vendor/${name}/package.json`, JSON.stringify({ name, version }));
    await run('tar', ['-czf', `${name}-${version}.tgz`, '-C', 'vendor', name]);
  }
  const dependencies = { needed: `file:needed-${version}.tgz` };
  const devDependencies = { jest: `file:jest-${version}.tgz` };
  write('package.json', JSON.stringify({ type: 'module', dependencies, devDependencies }));
  expect((await run('npm', ['install', '--package-lock-only', '--offline', '--no-audit'])).status).toBe(0);
}

beforeAll(async () => {
  write('app/main.ts', 'console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)])); process.exit(3);');
  await lockPackages('1.0.0');
});
afterAll(remove);

test('installs production packages, then runs through a link with the arguments, folder and status intact', async () => {
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  symlinkSync('checkout/scripts/solido', join(folder, 'solido'));
  const { status, stdout, stderr } = await run('./solido', ['a "b" $c', ''], {}, folder);
  expect(status).toBe(3);
  expect(JSON.parse(stdout)).toEqual([folder, 'a "b" $c', '']);
  expect(stderr).toContain('Installed the npm packages');
  expect([has('needed'), has('jest')]).toEqual([true, false]);
});

test('leaves packages alone that satisfy a lock file with a new date', async () => {
  await launch();
  utimesSync(join(root, 'package-lock.json'), 1000, 1000);
  expect(await launch()).toMatchObject({ status: 3, stderr: '' });
});

test('follows a changed lock file and keeps development packages', async () => {
  await run(join(root, 'scripts/provision'), ['dev-packages']);
  await lockPackages('1.0.1');
  expect((await launch()).stderr).toContain('Installed the npm packages');
  expect([has('needed'), has('jest')]).toEqual([true, true]);
});
