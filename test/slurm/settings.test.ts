import { expect, test } from '@jest/globals';
import { parseExecution } from '#lib/execution/classes.ts';
import { sbatchOptions } from '#lib/execution/slurm/batch-script.ts';
import { failureOf } from '#lib/execution/slurm/states.ts';

const classWith = (settings: object) =>
  parseExecution(
    { classes: { big: { executor: 'slurm', cores: 64, memoryGiB: 200, ...settings } } },
    'execution.yaml',
  ).classes.find(({ name }) => name === 'big');

test.each([
  [{ directives: ['#SBATCH --exclusive'] }, /directives.*one long option/],
  [{ directives: ['--time=5'] }, /directives.*Solido decides/],
  [{ modules: 'module load qe' }, /modules.*Commands go under setup/],
  [{ account: 123 }, /account.*in quotes/],
  [{ folder: '~/jobs' }, /folder.*whole path/],
  [{ gres: 'gpu:a100:2' }, /gpus.*how many/],
  [{ gpus: 3, nodes: 2 }, /gpus.*multiple of nodes/],
  [{ partiton: 'main' }, /partiton/],
])('%j is rejected', (settings, message) => {
  expect(() => classWith(settings)).toThrow(message);
});

test.each([
  [16, ['--nodes=1', '--ntasks=16', '--mem=102400M']],
  [48, ['--nodes=2', '--ntasks=48', '--mem=51200M']],
])('%i ranks take only the nodes that they need', (cores, expected) => {
  const job = { commands: [{ ranks: cores }], resources: { cores, memoryGiB: 100, gpus: 0, seconds: 61 } };
  const options = sbatchOptions(job, classWith({ nodes: 2 }), 'name', '/folder');
  expect(options).toEqual(expect.arrayContaining([...expected, '--time=2']));
});

test.each([
  ['OUT_OF_MEMORY', '', 'out-of-memory'],
  [undefined, 'slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2024-05-01T10:00:00 DUE TO TIME LIMIT ***', 'deadline'],
  [undefined, '', 'lost'],
])('the state %s with the output "%s" is %s', (state, log, kind) => {
  const evidence = { id: '7', state, log, hasStarted: true, hasFinished: false, folder: '/folder' };
  expect(failureOf(evidence, 'big', { cores: 1, memoryGiB: 1, gpus: 0, seconds: 60 })?.kind).toBe(kind);
});
