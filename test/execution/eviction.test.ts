import { afterEach, expect, test } from '@jest/globals';
import { ExecutionFailure } from '#lib/execution/executor.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { runJob } from '../../services/qe-runner/run.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';

const defer = cleanup(afterEach);

test.each([
  ['evicted', [1, 2, 3, 4]],
  ['lost', [1]],
])('a calculation whose jobs are all %s fails by that name, after the attempts %j', async (kind, expected) => {
  const files = folderStore(temporaryFolder(defer));
  const lattice = [
    [4, 0, 0],
    [0, 4, 0],
    [0, 0, 4],
  ];
  const input = {
    control: {},
    structure: { lattice, sites: [{ element: 'Ar', position: [0, 0, 0] }] },
    pseudopotentials: { Ar: { name: 'Ar.upf', ref: await files.put('') } },
    kPoints: { mesh: [1, 1, 1], shifted: false },
  };
  const attempts = [];
  async function run({ attempt }) {
    attempts.push(attempt);
    throw new ExecutionFailure(kind, 'spot', 'The job is gone');
  }
  const bench = { files, executor: { run }, withSize: (_, work) => work({}), hasMoreFor: () => false };
  await expect(runJob({ input }, bench, { key: 'a'.repeat(64), progress() {} })).rejects.toThrow(`(${kind}, in the`);
  expect(attempts).toEqual(expected);
});
