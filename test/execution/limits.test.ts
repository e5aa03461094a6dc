import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { projectRoot } from '#lib/config.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { recordedOutcome, unpack } from '#lib/tasks/payload.ts';
import { answerTo, siliconPoscar, singlePoint, TINY, verified } from '../e2e/studies.ts';
import { cleanup } from '../support/cleanup.ts';
import { type Workplace, workplace } from '../support/workplace.ts';

const defer = cleanup(afterEach);
const run = (place: Workplace, study: object, out = 'out') =>
  place.solido('run', place.write('study.yaml', study), '--out', out, '--cores', '1');

async function recordedRuns({ data, entries }: Workplace) {
  const files = folderStore(data);
  const keys = entries('results').flatMap((prefix) => readdirSync(join(data, 'results', prefix)));
  const outputs = keys.map(async (key) => unpack((await recordedOutcome(key, files)).result.value, files));
  return (await Promise.all(outputs)).filter((output) => 'exitCode' in output);
}

/** Has the first pw.x stop cleanly after such a line. An EXIT file ends it as max_seconds does, on any machine alike. */
function stopOnceAfter(place: Workplace, line: string): void {
  const { bin } = place.pw;
  const script = `#!/bin/bash
(($# > 0)) && mkdir '${bin}/stopped' 2>/dev/null || exec '${bin}/real/pw.x' "$@"
'${bin}/real/pw.x' "$@" | while IFS= read -r line; do echo "$line"; [[ $line != *'${line}'* ]] || : >pw.EXIT; done`;
  writeFileSync(join(bin, 'pw.x'), script);
}

test('a run that cannot get anywhere in its time limit fails, is not cached, and goes on with a longer one', async () => {
  const place = await workplace(defer, { SOLIDO_EXECUTION: 'execution.yaml' });
  const limit = (timeLimitMinutes: number) =>
    place.write('execution.yaml', { classes: { brief: { executor: 'local', timeLimitMinutes } } });
  limit(1e-6);
  const { code, json } = await run(place, singlePoint(), 'failed');
  expect(code).toBe(1);
  expect(json.reason).toMatch(/time limit 3 times.*\(deadline, in the resource class brief\). Raise timeLimitMinutes/);
  expect(await recordedRuns(place)).toEqual([]);

  limit(60);
  verified(await run(place, singlePoint()));
  const folder = 'out/Si/single-point/scf';
  expect(place.read(folder, 'interrupted-1.out')).toMatch(/Maximum (CPU|wall) time exceeded/);
  expect(place.read(folder, 'pw.in')).toMatch(/max_seconds = 3240\n/);
});

test('an SCF cycle that is stopped cleanly goes on from its density, to the same energy', async () => {
  const study = { ...singlePoint(), method: { ...TINY, kMesh: [5, 5, 5] } };
  const [plain, place] = [await workplace(defer), await workplace(defer)];
  stopOnceAfter(place, 'iteration #  2');
  const [expected, result] = (await Promise.all([run(plain, study), run(place, study)])).map(verified);

  const read = (name: string) => place.read('out/Si/single-point/scf', name);
  const firstError = (name: string) => Number(/estimated scf accuracy\s+<\s+(\S+)/.exec(read(name))[1]);
  expect(firstError('pw.out')).toBeLessThan(firstError('interrupted-1.out') / 10);
  expect(answerTo(result, 'energy_per_atom')).toBeCloseTo(answerTo(expected, 'energy_per_atom'), 4);
  expect(result.cost.pwRuns).toBe(1);
  expect(result.cost.scfIterations).toBe(
    (read('interrupted-1.out') + read('pw.out')).match(/iteration #.*ecut/g).length,
  );
});

test('a relaxation that is stopped cleanly goes on from its last geometry', async () => {
  const place = await workplace(defer);
  stopOnceAfter(place, 'NEW-OLD atomic charge');
  const materials = [{ file: place.write('pushed.vasp', siliconPoscar(0.26)) }];
  const steps = [{ recipe: 'relax', options: { cell: false } }];
  verified(await run(place, { materials, method: { ...TINY, preRelax: false }, steps }));

  const read = (name: string) => place.read('out/Si/relax/relax', name);
  const secondAtom = (name: string) =>
    Number([...read(name).matchAll(/ATOMIC_POSITIONS.*\n.*\n\s*Si\s+(\S+)/g)].at(-1)[1]);
  expect(read('interrupted-1.out')).toContain('stopped by user request');
  expect(secondAtom('pw.in')).toBeCloseTo(secondAtom('interrupted-1.out'), 8);
  expect(secondAtom('pw.in')).not.toBeCloseTo(secondAtom('interrupted-1.in'), 4);
});

const canMount = spawnSync('unshare', ['--mount', 'true']).status === 0 || process.env.CI === 'true';

(canMount ? test : test.skip)('a full scratch disk fails its task clearly, and no other (needs root)', async () => {
  const place = await workplace(defer);
  const scratch = join(place.data, 'scratch');
  mkdirSync(scratch, { recursive: true });
  // The pseudopotential and a small density fit, and the density of a large cutoff does not.
  const steps = [
    { id: 'large', recipe: 'single-point', method: { ecutrho: 1000, kMesh: [1, 1, 1] } },
    { id: 'small', recipe: 'single-point' },
  ];
  const study = place.write('study.yaml', { ...singlePoint(), steps });
  const script = 'mount -t tmpfs -o size=4m tmpfs "$1" && shift && exec "$@"';
  const solido = [join(projectRoot, 'scripts/solido'), 'run', study, '--cores', '1', '--json'];
  const { stdout } = spawnSync('unshare', ['--mount', 'sh', '-c', script, 'sh', scratch, ...solido], {
    cwd: place.folder,
    env: { ...process.env, ...place.env },
  });

  const result = JSON.parse(stdout.toString());
  expect(result.reason).toMatch(/^Si, large: The disk that holds \S+scratch is full \(disk-full.*resume the study.$/);
  expect(result.checks.filter(({ step, passed }) => step === 'small' && passed)).not.toEqual([]);
  expect(await recordedRuns(place)).toHaveLength(1);
});
