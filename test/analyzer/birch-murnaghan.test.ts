import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { fitBirchMurnaghan } from '../../services/analyzer/birch-murnaghan.ts';
import { birchMurnaghan, solids } from '../support/model-solid.ts';

test('seven energies give back the parameters', async () => {
  const property = fc.property(solids, (solid) => {
    const points = [0.93, 0.96, 0.98, 1.01, 1.03, 1.05, 1.07].map((scale) =>
      birchMurnaghan(solid, scale * solid.volume),
    );
    const fit = fitBirchMurnaghan(points, false)!;
    expect(fit.volume.value / solid.volume).toBeCloseTo(1, 7);
    expect(fit.bulkModulus.value / solid.modulus).toBeCloseTo(1, 6);
    expect(fit.bulkModulusDerivative.value).toBeCloseTo(solid.derivative, 3);
  });
  await fc.assert(property, { seed: 1 });
});

test('so do three energies and pressures, whatever the Pulay stress', async () => {
  const property = fc.property(solids, fc.double({ min: -2, max: 2, noNaN: true }), (solid, pulay) => {
    const points = [0.97, 1.01, 1.05].map((scale) => {
      const point = birchMurnaghan(solid, scale * solid.volume);
      return { ...point, pressure: point.pressure - pulay / scale };
    });
    const fit = fitBirchMurnaghan(points, true)!;
    expect(fit.volume.value / solid.volume).toBeCloseTo(1, 6);
    expect(fit.bulkModulus.value / solid.modulus).toBeCloseTo(1, 5);
    expect(fit.pulayStress).toBeCloseTo(pulay, 4);
  });
  await fc.assert(property, { seed: 1 });
});

test('a pressure that disagrees with the energies shows in the uncertainty', () => {
  const solid = { volume: 20, modulus: 90, derivative: 4.3 };
  const points = [19.2, 20, 20.8].map((volume) => birchMurnaghan(solid, volume));
  expect(fitBirchMurnaghan(points, true)!.bulkModulus.uncertainty).toBeLessThan(0.2);
  points[0].pressure += 0.5;
  expect(fitBirchMurnaghan(points, true)!.bulkModulus.uncertainty).toBeGreaterThan(1);
});

test('a curve without a minimum has no fit', () => {
  const points = [18, 19, 20, 21, 22].map((volume) => ({
    volume,
    energy: volume ** (-2 / 3) + volume ** -2,
    pressure: 0,
  }));
  expect(fitBirchMurnaghan(points, false)).toBeNull();
});
