import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { withoutCitations } from '../../lib/study/citations.ts';
import { formatAnswer } from '../../lib/study/format.ts';
import { QUANTITIES } from '../../lib/study/quantities.ts';

const format = (quantity: keyof typeof QUANTITIES, value: any, more = {}) =>
  formatAnswer({ quantity, value, unit: QUANTITIES[quantity].unit, ...more } as any);

test.each<any>([
  ['bulk_modulus', 88.6123, 0.41, '88.6 ± 0.4 GPa'],
  ['bulk_modulus', 88.6123, 1.44, '88.6 ± 1.4 GPa'],
  ['bulk_modulus', 188.6, 23.4, '189 ± 23 GPa'],
  ['bulk_modulus', 88.6123, 1e-7, '88.61 ± 0.01 GPa'],
  ['volume_per_atom', 20.45321, undefined, '20.453 Å³'],
  ['pressure', -0.0001, undefined, '0.00 GPa'],
  ['lattice_beta', 99.234, undefined, '99.23°'],
  ['converged_ecutwfc', 32.5, undefined, '32.5 Ry'],
  ['band_gap_kind', 'indirect', undefined, 'indirect'],
])('%s of %p ± %p reads %s', (quantity, value, uncertainty, text) => {
  expect(format(quantity, value, { uncertainty }).value).toBe(text);
});

test.each<any>([
  [{ cell: 'Fe2' }, 'per Fe2 cell'],
  [{ pressureGPa: 10 }, 'pressure 10 GPa'],
  [{ miller: [1, 1, 1] }, '(1 1 1) plane'],
  [{ kMesh: [8, 8, 6], measure: 'pressure' }, 'k mesh 8×8×6; measure pressure'],
])('the qualifier %j reads %s', (at, text) => {
  expect(format('band_gap', 1, { at }).label).toBe(`Band gap (${text})`);
});

test('rounding moves a value by less than the uncertainty shown, and never hides much of that', async () => {
  const [values, errors] = [
    fc.double({ min: -1e4, max: 1e4, noNaN: true }),
    fc.double({ min: 1e-9, max: 1e3, noNaN: true }),
  ];
  const property = fc.property(values, errors, (value, uncertainty) => {
    const [shown, error] = format('band_gap', value, { uncertainty }).value.split(' ± ').map(Number.parseFloat);
    return Math.abs(shown! - value) < error! && error! >= 0.8 * uncertainty;
  });
  await fc.assert(property, { seed: 1 });
});

test('citations can be left out', () => {
  expect(withoutCitations('QE [@qe2009][@qe2017], from [@x].cif')).toBe('QE, from [@x].cif');
});
