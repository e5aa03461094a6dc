import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, jest, test } from '@jest/globals';
import { projectRoot } from '../../lib/config.ts';
import { OPERATIONS } from '../../lib/study/operations.ts';
import { optionsFrom } from '../../services/cli/option-flags.ts';

jest.setTimeout(300_000);
const cwd = mkdtempSync(join(tmpdir(), 'solido-building-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const structure = (...args) =>
  new Promise((resolve) => {
    const env = { ...process.env, SOLIDO_OFFLINE: '1', SOLIDO_DATA: join(cwd, 'data') };
    execFile(join(projectRoot, 'scripts/solido'), ['structure', ...args, '--json'], { cwd, env }, (error, output) =>
      resolve({ code: error?.code ?? 0, ...JSON.parse(output) }),
    );
  });

test.each([
  ['slab', { miller: ['1', '-1', '0'] }, { miller: [1, -1, 0] }],
  ['slab', { miller: ['(1-10)'], repeats: ['2x3'] }, { miller: [1, -1, 0], repeats: [2, 3] }],
  [
    'supercell',
    { repeats: ['[[1,1,0],[-1,1,0],[0,0,1]]'] },
    {
      repeats: [
        [1, 1, 0],
        [-1, 1, 0],
        [0, 0, 1],
      ],
    },
  ],
  ['adsorbate', { molecule: 'O', coverage: '1/4' }, { molecule: 'O', coverage: 0.25 }],
  ['sqs', { sublattices: ['O=O:7/8,vacancy:0.125'] }, { sublattices: { O: { O: 0.875, vacancy: 0.125 } } }],
])('%s reads %j', (operation, flags, options) =>
  expect(optionsFrom(flags, OPERATIONS[operation])).toMatchObject(options),
);

test.each([
  ['slab', {}, /one of --miller and --max-index/],
  ['slab', { miller: ['111'], layers: 'four' }, /--layers/],
  ['substitution', {}, /--element is needed/],
  ['sqs', { sublattices: ['Cu=Au:0.5,Au:0.5'] }, /Au twice/],
])('%s refuses %j', (operation, flags, message) =>
  expect(() => optionsFrom(flags, OPERATIONS[operation])).toThrow(message),
);

test('a slab goes to a file, and from there to a folder of adsorbates, still frozen', async () => {
  const cut = ['slab', 'fcc Pt', '--miller', '1', '1', '1', '--layers', '3', '--frozen-layers', '1', '--out', 'POSCAR'];
  expect(await structure(...cut)).toMatchObject({ code: 0, structures: [{ file: 'POSCAR', formula: 'Pt3' }] });
  await structure(
    'adsorbate',
    'POSCAR',
    '--molecule',
    'CO',
    '--coverage',
    '0.25',
    '--out',
    'sites',
    '--format',
    'poscar',
  );
  expect(readdirSync(join(cwd, 'sites'))).toEqual(['bridge.vasp', 'fcc.vasp', 'hcp.vasp', 'top.vasp']);
  expect(readFileSync(join(cwd, 'sites/top.vasp'), 'utf8').match(/F +F +F/g)).toHaveLength(4);
  expect(await structure(...cut)).toMatchObject({ code: 2, reason: expect.stringMatching(/already exists/) });
});

test('several structures do not go in one file', async () => {
  expect(await structure('vacancy', 'TiO2', '--phase', 'anatase', '--out', 'one.cif')).toMatchObject({
    code: 2,
    reason: expect.stringMatching(/V_Ti, V_O/),
  });
});
