import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { readConfig } from '../../lib/config.ts';
import { engineNames, ensureEngine } from '../../lib/engines/install.ts';
import { describeFindings, examine } from '../../services/cli/doctor.ts';
import { scratchCheckout } from './checkout.ts';

const { folder, root, home, write, remove } = scratchCheckout('infra');
afterAll(remove);

const find = (findings: any[], name: string) => findings.find((finding) => finding.name === name);

test('finds the installed engines working', async () => {
  const config = readConfig();
  for (const name of engineNames) await ensureEngine(name, config);
  const findings = await examine(config);
  expect(findings.filter(({ ok }) => !ok)).toEqual([]);
  expect(find(findings, 'pw.x').detail).toContain('v.7.5');
  expect(describeFindings(findings)).toMatch(/Solido is ready\.$/);
});

test('names what an empty home lacks, and installs nothing', async () => {
  const text = describeFindings(await examine(readConfig({}, { SOLIDO_HOME: home })));
  expect(text).toContain('solido setup');
  expect(text).toMatch(/Still needed: pw\.x, mpirun, SSSP, Python\.$/);
  expect(existsSync(home)).toBe(false);
});

test('tries things instead of trusting the record of an install', async () => {
  const SOLIDO_HOME = join(folder, 'broken');
  cpSync(join(root, 'infra/environments/python.txt'), join(SOLIDO_HOME, 'engines/python/.installed'));
  write('own/pw.x', '#!/bin/sh\necho "libmpi.so: cannot open" >&2\nexit 127\n');
  const SOLIDO_DATA = join(root, 'own/pw.x/data');
  const findings = await examine(readConfig({}, { SOLIDO_HOME, SOLIDO_DATA, SOLIDO_QE_BIN: join(root, 'own') }));
  expect(find(findings, 'Python')).toMatchObject({ ok: false, remedy: expect.stringMatching(/^Delete /) });
  expect(find(findings, 'pw.x')).toMatchObject({ ok: false, detail: expect.stringContaining('libmpi.so') });
  expect(find(findings, 'data folder')).toMatchObject({ ok: false, remedy: expect.stringContaining('SOLIDO_DATA') });
});
