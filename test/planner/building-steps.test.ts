import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';

const folder = mkdtempSync(join(tmpdir(), 'solido-steps-'));
afterAll(() => rmSync(folder, { recursive: true }));

function solido(...args: string[]) {
  const env = { ...process.env, SOLIDO_DATA: join(folder, 'data') };
  return JSON.parse(spawnSync('scripts/solido', [...args, '--json'], { env, encoding: 'utf8' }).stdout);
}

function study(materials: unknown[], steps: unknown[]): string {
  writeFileSync(join(folder, 'study.yaml'), JSON.stringify({ materials, steps }));
  return join(folder, 'study.yaml');
}

test('a step builds on the cell as the file has it', () => {
  solido('structure', 'supercell', 'Si', '--repeats', '3,3,3', '--out', join(folder, 'big.cif'));
  const { status, answers } = solido('run', study([{ file: 'big.cif' }], ['vacancy']));
  expect([status, answers.map(({ value }) => value)]).toEqual(['verified', ['Si215']]);
});

test('a later step runs on each structure that was built', () => {
  const { steps } = solido('plan', study(['MgO'], ['vacancy', { recipe: 'single-point', from: 'vacancy' }]));
  expect(steps.map(({ material }) => material).sort()).toEqual(['MgO', 'MgO-V_Mg', 'MgO-V_O']);
});

const strain = { recipe: 'strain', options: { axes: [0, 0, 2] } };

test.each(['relax', 'band-structure'])('%s leaves a strain standing', (recipe) => {
  const { inputs } = solido(
    'plan',
    study(['Si'], [strain, { recipe, from: 'strain' }]),
    '--inputs',
    join(folder, recipe),
  );
  expect(readFileSync(inputs[0], 'utf8')).toContain("calculation = 'relax'");
});

test('a guessed lattice is relaxed before it is built on', () => {
  const [guess, gap] = [
    { formula: 'ScN', phase: 'rocksalt' },
    { recipe: 'band-structure', from: 'strain' },
  ];
  expect(solido('plan', study([guess], [strain, gap])).reason).toContain('only a guess');
  expect(solido('plan', study([guess], ['relax', { ...strain, from: 'relax' }, gap])).status).toBe('planned');
});
