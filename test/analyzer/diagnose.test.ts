import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PwLog } from '../../lib/qe/pw-log.ts';
import { diagnose } from '../../services/analyzer/diagnose.ts';
import { describeWithSharedData, sharedData } from '../support/shared-data.ts';

function diagnosed(text: string, exitCode = 0) {
  const log = new PwLog();
  for (const line of text.split('\n')) log.read(line);
  return diagnose(log, exitCode)?.failure;
}

test('JOB DONE and exit code 0 do not hide an SCF that did not converge', () => {
  expect(diagnosed('   JOB DONE.')).toBeUndefined();
  expect(diagnosed('     convergence NOT achieved after 100 iterations: stopping\n   JOB DONE.')).toBe(
    'scf-not-converged',
  );
  expect(diagnosed('     iteration #  3', 137)).toBe('killed-by-signal');
});

describeWithSharedData('failed runs of other people', () => {
  test('each gets its known diagnosis', () => {
    const folder = join(sharedData, 'qe-failures');
    const { files } = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
    // That run ended well as far as pw.x is concerned. The check of the final stress catches it.
    const failed = Object.entries<any>(files).filter(([, { failure }]) => failure !== 'final-scf-above-thresholds');
    const found = failed.map(([name]) => [name, diagnosed(readFileSync(join(folder, name), 'utf8'))]);
    expect(found).toEqual(failed.map(([name, { failure }]) => [name, failure]));
  });
});
