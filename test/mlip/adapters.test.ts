import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { projectRoot } from '../../lib/config.ts';
import { ensureEngine } from '../../lib/engines/install.ts';
import { crooked, crystal, fcc, near, openService, ozone, silicon } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'solido-'));
const list = join(folder, 'potentials.yaml');
writeFileSync(
  list,
  `tiny-mace: { family: mace, file: mace.pt, trainedOn: PBE }
tiny-uma: { family: uma, file: uma.pt }
broken-mace: { family: mace, file: potentials.yaml, trainedOn: PBE }`,
);
const service = await openService({ SOLIDO_POTENTIALS: list });
afterAll(async () => {
  await service.close();
  rmSync(folder, { recursive: true });
});

const CASES = {
  mace: [{ structure: crooked }, { structure: silicon }, { structure: ozone }],
  uma: [
    { structure: crooked, domain: { task: 'omat' } },
    { structure: crooked, domain: { task: 'oc20' } },
    { structure: crooked, domain: { task: 'odac' } },
    { structure: ozone, domain: { task: 'omol', charge: 0, spin: 1 } },
    { structure: ozone, domain: { task: 'omol', charge: 0, spin: 3 } },
    { structure: ozone, domain: { task: 'omol', charge: 2, spin: 3 } },
  ],
};

describe.each(['mace', 'uma'] as const)('%s, with a tiny model of its architecture', (family) => {
  const cases: any[] = CASES[family];
  const { domain } = cases[0];
  let expected: any[];
  let potential: any;

  beforeAll(async () => {
    const python = join(await ensureEngine(family, service.config), 'bin/python');
    const printed = execFileSync(python, ['-s', join(import.meta.dirname, 'tiny_model.py'), family, `${family}.pt`], {
      cwd: folder,
      input: JSON.stringify(cases),
      stdio: 'pipe',
      env: { ...process.env, OMP_NUM_THREADS: '1', HF_HUB_OFFLINE: '1', FAIRCHEM_CACHE_DIR: folder },
    });
    expected = JSON.parse(printed.toString().trim().split('\n').at(-1)!);
    potential = await service.choose(`Tiny-${family}`);
  }, 1_200_000);

  test("one batch agrees with the library's own calculator on each structure", async () => {
    // Otherwise a model that ignored its input would pass.
    expect(new Set(expected.map(({ energy }) => energy.toFixed(3))).size).toBe(cases.length);
    expect(Math.hypot(...expected[0].forces.flat())).toBeGreaterThan(0.005);
    expect(Math.abs(expected[0].stress[0][1])).toBeGreaterThan(0.005);

    const found = await Promise.all(
      cases.map(({ structure, domain }) => service.run(potential, structure, { domain })),
    );
    expect(found).toMatchObject(
      expected.map(({ energy, forces, stress }) => ({
        energy: expect.closeTo(energy, 4),
        forces: near(forces, 4),
        stress: near(stress, 3),
        batchSize: cases.length,
      })),
    );
  });

  test('a relaxation among others, one of which is bad, ends where it does alone', async () => {
    const relax = (structure: any) =>
      service.run(potential, structure, { domain, freedom: 'positions', forceThreshold: 0.002 });
    // MACE has no weights for iron, and no model copes with a cell without volume.
    const bad =
      family === 'mace'
        ? crystal(fcc(3.6), ['Fe', [0, 0, 0]])
        : { ...crooked, lattice: [0, 1, 2].map(() => [2, 2, 2]) };
    const [, failed, among]: any[] = await Promise.allSettled([silicon, bad, crooked].map(relax));
    const alone = await relax(crooked);
    expect(failed.reason.message).toMatch(/gave no result for this structure/);
    expect(alone).toMatchObject({ converged: true, batchSize: 1, energy: expect.closeTo(among.value.energy, 3) });
    expect(alone.energy).toBeLessThan(expected[0].energy);
    expect(among.value.batchSize).toBeGreaterThan(1);
  });
});

test('D3 is never added to a task that has dispersion, and has the parameters of the functional', async () => {
  const potential = await service.choose('tiny-uma');
  const energy = async (task: string, dispersion: string) =>
    (await service.run(potential, silicon, { domain: { task }, dispersion })).energy;
  await expect(energy('odac', 'd3bj')).rejects.toThrow('D3 cannot be added');
  const added = async (task: string) => (await energy(task, 'd3bj')) - (await energy(task, 'none'));
  // RPBE is the more repulsive, so its correction is the larger.
  expect(await added('oc20')).toBeLessThan((await added('omat')) - 0.1);
});

test('a file that is no checkpoint is named', async () => {
  const potential = await service.choose('broken-mace');
  await expect(service.run(potential, silicon)).rejects.toThrow(`broken-mace could not be loaded from ${list}`);
});

test("a study's answers and report name UMA's task", async () => {
  const study = {
    version: 1,
    materials: [{ formula: 'Si' }],
    method: { engine: 'mlip', potential: 'tiny-uma' },
    steps: [{ recipe: 'single-point' }],
  };
  writeFileSync(join(folder, 'study.yaml'), JSON.stringify(study));
  const env = { ...process.env, SOLIDO_DATA: join(folder, 'data'), SOLIDO_POTENTIALS: list, SOLIDO_DEVICE: 'cpu' };
  const command = ['run', 'study.yaml', '--out', 'out', '--json'];
  const printed = execFileSync(join(projectRoot, 'scripts/solido'), command, { cwd: folder, env, stdio: 'pipe' });
  expect(JSON.parse(printed.toString()).answers[0].method).toBe('tiny-uma[omat]-D3(BJ)');
  const report = readFileSync(join(folder, 'out/report.md'), 'utf8');
  expect(report).toMatch(/on its omat task.*with D3\(BJ\)/);
  expect(report).toMatch(/UMA task.*omat.*bulk crystal/);
  expect(report).toContain('2506.23971');
});
