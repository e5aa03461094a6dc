import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { DEPLOYMENTS } from '../support/deployments.ts';
import type { Workplace } from '../support/workplace.ts';
import { answerTo, cutoffScan, expectBetween, siliconPoscar, TINY, verified } from './studies.ts';

describe.each(DEPLOYMENTS)('$name', ({ open }) => {
  const defer = cleanup(afterAll);
  let place: Workplace;
  beforeAll(async () => {
    place = await open(defer);
  });

  /** Runs a study into a folder, and holds its account of itself against the folder and the count of real runs. */
  async function run(out: string, ...args: string[]) {
    const before = place.pw.calculations().length;
    const result = verified(await place.solido('run', ...args, '--out', out));
    const pwRuns = place.pw.calculations().length - before;
    expect(result.cost.pwRuns).toBe(pwRuns);
    expect(JSON.parse(place.read(out, 'result.json'))).toEqual(result);
    for (const { evidence } of result.answers) {
      expect(evidence).not.toEqual([]);
      expect(evidence.filter((path) => !existsSync(join(place.folder, out, path)))).toEqual([]);
    }
    expect(place.entries('scratch')).toEqual([]);
    const files = readdirSync(join(place.folder, out), { recursive: true }) as string[];
    return { ...result, pwRuns, files };
  }

  describe('an equation of state in words', () => {
    const question = ['Bulk modulus of silicon with PBE', '--protocol', 'fast'];
    let first: Awaited<ReturnType<typeof run>>;
    beforeAll(async () => {
      first = await run('eos', ...question);
    });

    test('gives what PBE is known to give', () => {
      expectBetween(answerTo(first, 'bulk_modulus'), 84, 94);
      expectBetween(answerTo(first, 'lattice_a'), 5.45, 5.49);
      expect(first.checks).toContainEqual(expect.objectContaining({ name: 'minimum-bracketed', passed: true }));
    });

    test('leaves a complete folder', () => {
      const ending = (suffix: string) => first.files.filter((path) => path.endsWith(suffix));
      expect(first.files).toEqual(expect.arrayContaining(['study.yaml', 'report.md', 'report.html']));
      for (const suffix of ['.svg', '.csv', '.cif']) expect(ending(suffix)).not.toEqual([]);
      expect(first.pwRuns).toBeGreaterThanOrEqual(3);
      for (const suffix of ['.in', '.out']) expect(ending(suffix)).toHaveLength(first.pwRuns);
      for (const path of ending('.out')) expect(place.read('eos', path)).toContain('JOB DONE');
    });

    test.each([
      ['asked again', question],
      ['run again from its study.yaml', ['eos/study.yaml']],
    ])('%s, runs no pw.x', async (out, args) => {
      const again = await run(out, ...args);
      expect(again.answers).toEqual(first.answers);
      expect(again.cost).toMatchObject({ pwRuns: 0, cacheHits: first.pwRuns });
    });
  });

  test('the study.yaml of an attached file runs again after the file is deleted', async () => {
    const file = place.write('my sample.vasp', siliconPoscar());
    const study = { materials: [{ file }], method: TINY, steps: ['single-point'] };
    const first = await run('attached', place.write('attached.yaml', study), '--attach', file);
    rmSync(join(place.folder, file));
    const again = await run('attached-again', 'attached/study.yaml');
    expect([first.pwRuns, again.pwRuns]).toEqual([1, 0]);
    expect(again.answers).toEqual(first.answers);
  });

  test('a relaxation, bands and a density of states share one relaxation', async () => {
    const relaxed = { geometry: 'relaxed' };
    const steps = [
      'relax',
      { recipe: 'band-structure', options: relaxed },
      { recipe: 'density-of-states', options: relaxed },
    ];
    const method = { ...TINY, ecutwfc: 16, kMesh: [4, 4, 4] };
    const before = place.pw.calculations().length;
    const result = await run('electrons', place.write('electrons.yaml', { materials: ['Si'], method, steps }));
    expectBetween(answerTo(result, 'band_gap'), 0.4, 0.9);
    expect(answerTo(result, 'band_gap_kind')).toBe('indirect');
    expect(new Set(place.pw.calculations().slice(before)).size).toBe(result.pwRuns);

    const relaxationOf = (step: string) => place.read('electrons', 'Si', step, 'relax/pw.out');
    expect(relaxationOf('band-structure')).toBe(relaxationOf('relax'));
    expect(relaxationOf('density-of-states')).toBe(relaxationOf('relax'));
    expect(result.files).toContainEqual(expect.stringMatching(/density-of-states.*projwfc\.out$/));
  });

  test('a convergence scan calculates each cutoff, and names one of them', async () => {
    const result = await run('scan', place.write('scan.yaml', cutoffScan([11, 13, 15])));
    const inputs = result.files.filter((path) => path.endsWith('.in')).map((path) => place.read('scan', path));
    expect(inputs.map((input) => Number(/ecutwfc\s*=\s*([\d.]+)/.exec(input)[1])).sort()).toEqual([11, 13, 15]);
    expect([11, 13]).toContain(answerTo(result, 'converged_ecutwfc'));
  });

  test('the potential alone answers without pw.x', async () => {
    const starts = place.pw.starts();
    const result = await run('mlip', 'Relax silicon with SevenNet only');
    expectBetween(answerTo(result, 'lattice_a'), 5.35, 5.55);
    expect(result.answers[0].method).toContain('SevenNet');
    expect(place.pw.starts()).toEqual(starts);
  });
});
