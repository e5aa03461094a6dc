import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { type Workplace, workplace } from '../support/workplace.ts';
import { answerTo, TINY, verified } from './studies.ts';

const defer = cleanup(afterAll);
let place: Workplace;
beforeAll(async () => {
  place = await workplace(defer);
});

async function run(name: string, material: unknown, method: object, ...steps: unknown[]) {
  const study = place.write(`${name}.yaml`, { materials: [material], method: { ...TINY, ...method }, steps });
  const ending = await place.solido('run', study, '--out', name, '--cores', '1');
  return { ending, read: (path: string) => readFileSync(join(place.folder, name, path), 'utf8') };
}

test('a run whose highest band is occupied is repaired with more bands', async () => {
  const { ending, read } = await run('hot', 'Al', { smearing: 'fermi-dirac', degauss: 0.2 }, 'single-point');
  verified(ending);
  const bandsIn = (path: string) => Number(/nbnd = (\d+)/.exec(read(`Al/single-point/scf/${path}`))![1]);
  expect(bandsIn('pw.in')).toBeGreaterThan(bandsIn('failed-1/pw.in'));
  expect(read('report.md')).toContain('added empty bands');
});

test('an insulator that turns out to be a metal starts again as one', async () => {
  const squeezed = { formula: 'Si', lattice: { a: 4.6 } };
  const { ending, read } = await run('squeezed', squeezed, { kMesh: [4, 4, 4] }, 'band-structure');
  expect(answerTo(verified(ending), 'band_gap_kind')).toBe('metallic');
  expect(read('Si/band-structure/discarded-as-insulator/scf/pw.in')).toContain('gaussian');
  expect(read('Si/band-structure/scf/pw.in')).toContain('marzari-vanderbilt');
});

const spectrum = { recipe: 'density-of-states', options: { geometry: 'as-given' } };

test('nickel is a ferromagnet, with d states of both spins', async () => {
  const { ending, read } = await run('nickel', 'Ni', { ecutwfc: 30, kMesh: [6, 6, 6] }, spectrum);
  const result = verified(ending);
  expect(answerTo(result, 'magnetic_order')).toBe('ferromagnetic');
  expect(answerTo(result, 'total_magnetization')).toBeGreaterThan(0.4);
  expect(answerTo(result, 'dos_at_fermi_level')).toBeGreaterThan(1);
  expect(read('Ni/density-of-states/density-of-states.csv')).toMatch(/^Ni d,.*,-[\d.]+\r?$/m);
});

test('an oxide gets its U, and ferromagnetic MnO its five unpaired electrons', async () => {
  const { ending, read } = await run(
    'oxide',
    'MnO',
    { ecutwfc: 30, ecutrho: 240, spin: 'ferromagnetic' },
    'single-point',
  );
  const result = verified(ending);
  expect([result.answers[0].method, answerTo(result, 'total_magnetization')]).toEqual(['PBE+U', expect.closeTo(5, 1)]);
  expect(read('MnO/single-point/scf/pw.out')).toMatch(/U\(Mn-3d\) =\s+3\.9/);
});
