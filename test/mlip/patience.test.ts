import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { z } from 'zod';
import { readConfig } from '../../lib/config.ts';
import { pythonWorkers } from '../../lib/python/bridge.ts';

const folder = mkdtempSync(join(tmpdir(), 'solido-'));
const script = join(folder, 'nap.py');
writeFileSync(
  script,
  'import bridge, os, time\ndef nap(s):\n  time.sleep(s)\n  return os.getpid()\nbridge.serve(nap)\n',
);
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ['short calls share one worker', 0, 60_000, 1],
  ['calls that wait too long get more, up to the limit', 0.4, 50, 2],
])('%s', async (_, seconds, patienceMs, expected) => {
  const workers = pythonWorkers(script, readConfig(), 2, patienceMs);
  const pids = await Promise.all(
    [1, 2, 3].map(() => workers.call('nap', seconds, z.int(), new AbortController().signal)),
  );
  await workers.close();
  expect(new Set(pids).size).toBe(expected);
});
