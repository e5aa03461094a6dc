import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { spawnTethered } from '#lib/tether.ts';
import { untilGone } from '../support/processes.ts';

const never = new AbortController().signal;

test('arguments stay text, and both outputs and the exit code come back', async () => {
  const script = 'echo "$1"; echo error >&2; exit 7';
  const { output, ended } = spawnTethered(['sh', '-c', script, 'sh', '$(echo a) "b"'], {}, never);
  expect(await text(output)).toBe('$(echo a) "b"\nerror\n');
  expect((await ended).exitCode).toBe(7);
});

test("the program's CPU time is counted", async () => {
  const spin = 'while (process.cpuUsage().user + process.cpuUsage().system < 3e5);';
  const { cpuSeconds } = await spawnTethered([process.execPath, '-e', spin], {}, never).ended;
  expect(cpuSeconds).toBeGreaterThan(0.25);
  expect(cpuSeconds).toBeLessThan(2);
});

test.each([
  ['stops when asked', ''],
  ['ignores the request', 'trap "" TERM;'],
  ['stops, but has a child that ignores the request', 'trap "" TERM;', 'trap - TERM;'],
])('aborting ends a program that %s, and its children', async (_, before, after = '') => {
  const stop = new AbortController();
  const script = `${before} sleep 60 & ${after} echo $$ $!; wait`;
  const { output, ended } = spawnTethered(['sh', '-c', script], {}, stop.signal);
  const pids = String(await once(output, 'data')).split(' ');
  stop.abort();
  expect((await ended).exitCode).toBeGreaterThan(128);
  await untilGone(pids.map((pid) => ({ pid: Number(pid) })));
});
