import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { classesServed, classFor, concurrencyOf, loadExecution, parseExecution } from '#lib/execution/classes.ts';
import { cleanup, temporaryFolder } from '../support/cleanup.ts';

const defer = cleanup(afterEach);
const pods = { executor: 'kubernetes', cores: 8, memoryGiB: 16, image: 'qe', staging: { image: 'solido' } };
const read = (classes: object, rest = {}) => parseExecution({ classes, ...rest }, 'execution.yaml');
const three = read({
  huge: pods,
  small: { executor: 'local', upToCoreSeconds: 100 },
  medium: { ...pods, upToCoreSeconds: 1000, concurrency: 7 },
});

test.each([
  [0, 'small'],
  [100, 'small'],
  [101, 'medium'],
  [1e12, 'huge'],
])('%d core-seconds go to %s, whatever the order in the file', (coreSeconds, name) => {
  expect(classFor(three, 'pw', coreSeconds).name).toBe(name);
});

test('work that no class takes is done by the workers, as all is without a file', async () => {
  expect(classFor(three, 'mlip', 1e6)).toMatchObject({ name: 'cpu', executor: 'local' });
  expect(classFor(await loadExecution({}), 'pw', 1e6)).toMatchObject({ name: 'cpu', executor: 'local' });
});

test('a calculation larger than every class is not squeezed into one', () => {
  const capped = read({ small: { executor: 'local', upToCoreSeconds: 100 } });
  expect(() => classFor(capped, 'pw', 101)).toThrow(/101 core-seconds.*Raise upToCoreSeconds/);
});

test('a process takes the classes that it is told to, as many at a time as suits each', () => {
  const served = (classes?: string[]) =>
    classesServed(three, 'pw', { classes }).map((one) => [one.name, concurrencyOf(one, { cores: 3 })]);
  expect(Object.fromEntries(served())).toEqual({ small: 3, medium: 7, huge: 50 });
  expect(served(['medium', 'cpu'])).toEqual([['medium', 7]]);
  expect(() => served(['medum'])).toThrow(/SOLIDO_CLASSES.*Did you mean "medium"/);
});

test.each([
  [{ a: { ...pods, nodeSelecter: {} } }, /classes\.a: there is no key "nodeSelecter". Did you mean "nodeSelector"/],
  [{ a: { ...pods, staging: {} } }, /classes\.a\.staging\.image: this is missing/],
  [{ a: { ...pods, takes: 'dft' } }, /classes\.a\.takes.*"dft" is not allowed/],
  [{ a: { executor: 'k8s' } }, /classes\.a\.executor.*kubernetes/],
  [{ a: { ...pods, memoryGiB: '16Gi' } }, /classes\.a\.memoryGiB/],
  [{ 'big.gpu': pods }, /"big.gpu" cannot name a class/],
  [{ a: pods, b: pods }, /a and b take the same calculations/],
])('a mistake is named with its place: %#', (classes, message) => {
  expect(() => read(classes)).toThrow(message);
});

test('a version that YAML would read as a number is refused, since 7.10 would become 7.1', () => {
  expect(() => read({}, { qeVersion: 7.1 })).toThrow(/qeVersion: write the version in quotes/);
});

test('a file saved on Windows reads the same, and one that is missing or broken is named', async () => {
  const executionFile = join(temporaryFolder(defer), 'execution.yaml');
  await expect(loadExecution({ executionFile })).rejects.toThrow(/SOLIDO_EXECUTION names .*execution.yaml.*no such/);
  writeFileSync(executionFile, '\uFEFFclasses:\r\n  mine:\r\n    executor: local\r\n');
  expect(classFor(await loadExecution({ executionFile }), 'pw', 1).name).toBe('mine');
  writeFileSync(executionFile, 'classes:\n\tmine: {}\n');
  await expect(loadExecution({ executionFile })).rejects.toThrow(/Tabs/);
});

test("the manual's example is valid", () => {
  const example = /```yaml\n(.*?)```/s.exec(readFileSync('docs/execution.md', 'utf8'))[1];
  expect(classFor(parseExecution(parse(example), 'the example'), 'pw', 1e4).name).toBe('gpu');
});
