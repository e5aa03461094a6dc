import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { jobScript, readEnding, scriptReader } from '#lib/execution/script.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';

const defer = cleanup(afterEach);

function run(commands, env = {}, machine = {}, folder = temporaryFolder(defer)) {
  const script = jobScript({ commands, env }, ['env', 'RANKS={ranks}']);
  const printed = execFileSync('sh', ['-c', script], { cwd: folder, env: { PATH: process.env.PATH, ...machine } });
  const lines: string[] = [];
  printed
    .toString()
    .split('\n')
    .forEach(scriptReader((line, log) => line && lines.push(`${log}: ${line}`)));
  return { folder, lines };
}

test('commands run until one fails, each into its own log', async () => {
  const { folder, lines } = run([
    { argv: ['printf', 'no newline'], log: 'a.out' },
    { argv: ['sh', '-c', 'echo $RANKS ranks >&2; exit 3'], log: 'b.out', ranks: 4 },
    { argv: ['true'], log: 'c.out' },
  ]);
  expect(lines).toEqual(['a.out: no newline', 'b.out: 4 ranks']);
  expect(readFileSync(join(folder, 'a.out'), 'utf8')).toBe('no newline');
  expect(existsSync(join(folder, 'c.out'))).toBe(false);
  expect((await readEnding(folder)).exitCode).toBe(3);
});

test("the machine's environment overrides the job's, but not its threads", () => {
  const command = { argv: ['sh', '-c', 'echo $A $B $OMP_NUM_THREADS'], log: 'out', threads: 2 };
  expect(run([command], { A: 'job', B: 'job' }, { B: 'machine', OMP_NUM_THREADS: '64' }).lines).toEqual([
    'out: job machine 2',
  ]);
});

test('the CPU time of the commands is counted', async () => {
  const spin = 'while (process.cpuUsage().user + process.cpuUsage().system < 3e5);';
  const { cpuSeconds } = await readEnding(run([{ argv: [process.execPath, '-e', spin], log: 'out' }]).folder);
  expect(cpuSeconds).toBeGreaterThan(0.25);
  expect(cpuSeconds).toBeLessThan(2);
});

test('arguments and variables stay text', async () => {
  const folder = temporaryFolder(defer);
  const text = fc.string({ unit: fc.constantFrom(...'a $\'"`\\;&|<>()*\n#é') });
  const property = fc.asyncProperty(text, text, async (argument, value) => {
    run([{ argv: ['sh', '-c', 'printf %s "$1$V"', 'sh', argument], log: 'out' }], { V: value }, {}, folder);
    expect(readFileSync(join(folder, 'out'), 'utf8')).toBe(argument + value);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
