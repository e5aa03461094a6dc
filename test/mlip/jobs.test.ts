import { hash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { folderStore } from '../../lib/store/folder-store.ts';
import { batchJobs } from '../../services/mlip/batch-jobs.ts';
import { Batcher } from '../../services/mlip/batcher.ts';
import { jobFor } from '../../services/mlip/engine-call.ts';
import { sevennetPotentials } from '../../services/mlip/families/sevennet.ts';
import { findWeights } from '../../services/mlip/weights.ts';
import { crooked, crystal, fcc, near, openService, silicon } from './support.ts';

const data = mkdtempSync(join(tmpdir(), 'solido-'));
const service = await openService({}, { data });
afterAll(async () => {
  await service.close();
  rmSync(data, { recursive: true });
});

// The local executor stages and runs a job as the clusters' do.
test('a batch runs as one job from staged code and weights, and gives what a warm worker gives', async () => {
  const { config } = service;
  const resourceClass: any = {
    name: 'jobs',
    executor: 'local',
    cores: 1,
    gpus: 0,
    timeLimitMinutes: 5,
    concurrency: 1,
  };
  const jobs = batchJobs(resourceClass, 'auto', { config, files: folderStore(join(data, 'files')) });
  const entry = sevennetPotentials()[0]!;
  const potential = await service.choose(entry.name);
  const run = jobs.runnerFor({ entry, weights: await findWeights(entry, 'python', config), ...potential });
  const batcher = new Batcher<any, any>(100);
  const { signal } = new AbortController();
  const request: any = {
    dispersion: 'd3bj',
    freedom: 'nothing',
    pressureGPa: 0,
    forceThreshold: 1,
    stressThresholdGPa: 1,
  };

  const coincident = crystal(fcc(5.43), ['Si', [0, 0, 0]], ['O', [0, 0, 0]]);
  const structures = [silicon, crooked, coincident];
  const outcomes: any[] = await Promise.allSettled(
    structures.map((structure, index) => {
      const context = { key: hash('sha256', String(index)), signal, progress() {}, afterwards() {} };
      return batcher.submit('', { job: jobFor(entry, { ...request, structure }), context }, 2, run, signal);
    }),
  );

  expect(outcomes.pop().reason.message).toMatch(/gave no result for this structure/);
  for (const [index, { value }] of outcomes.entries()) {
    const { energy, forces } = await service.run(potential, structures[index], request);
    expect(value).toMatchObject({ energy: expect.closeTo(energy, 4), forces: near(forces, 4), batchSize: 3 });
  }
});
