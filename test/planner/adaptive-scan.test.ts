import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { fitBirchMurnaghan } from '../../services/analyzer/birch-murnaghan.ts';
import { adaptiveScan } from '../../services/planner/recipes/equation-of-state/adaptive-scan.ts';
import { requestedChanges } from '../../services/planner/recipes/equation-of-state/fixed-scan.ts';
import { brackets } from '../../services/planner/recipes/equation-of-state/scan.ts';
import { birchMurnaghan, solids } from '../support/model-solid.ts';

const lab: any = {
  method: { dispersion: 'none' },
  call: async (_, { points, usePressure }) => fitBirchMurnaghan(points, usePressure),
};
const diagonal = (x: number) => [
  [x, 0, 0],
  [0, x, 0],
  [0, 0, x],
];

async function scanOf(solid, startScale: number, pressureError = (_volume: number) => 0) {
  let calculations = 0;
  const sample: any = async (volumes: number[]) =>
    volumes.map((volume) => {
      calculations++;
      const { energy, pressure } = birchMurnaghan(solid, volume);
      return {
        energy,
        stress: diagonal(-pressure - pressureError(volume)),
        structure: { lattice: diagonal(Math.cbrt(volume)), sites: [{}] },
      };
    });
  return { ...(await adaptiveScan(lab, sample, startScale * solid.volume)), calculations };
}

test('the minimum is bracketed from any start within 30% of it', async () => {
  const property = fc.asyncProperty(solids, fc.double({ min: 0.7, max: 1.3, noNaN: true }), async (solid, start) => {
    const scan = await scanOf(solid, start);
    expect(brackets(scan)).toBe(true);
    expect(scan.fit!.bulkModulus.value / solid.modulus).toBeCloseTo(1, 4);
    expect(scan.calculations).toBeLessThanOrEqual(12);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a good start needs three volumes, and noisy pressures more', async () => {
  const solid = { volume: 20, modulus: 90, derivative: 4.3 };
  expect((await scanOf(solid, 0.98)).calculations).toBe(3);
  expect((await scanOf(solid, 0.98, (volume) => (volume < 20 ? 0.6 : 0))).calculations).toBeGreaterThan(3);
});

test('volumes that a request fixes are taken as asked', () => {
  expect(requestedChanges({})).toBeUndefined();
  expect(requestedChanges({ range: [-7, 7], step: 1 })).toEqual(Array.from({ length: 15 }, (_, i) => i - 7));
  expect(requestedChanges({ points: 5 })).toEqual([-6, -3, 0, 3, 6]);
  expect(() => requestedChanges({ range: [-5, 5], step: 3 })).toThrow('do not lead from -5% to 5%');
});
