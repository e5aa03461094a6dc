import { expect, test } from '@jest/globals';
import { errorsOf, firstConverged } from '../../services/planner/recipes/convergence/measures.ts';

test('a slow drift passes by one measure and not by the other', () => {
  const energies = [0.02, 0.012, 0.008, 0.004, 0];
  expect(firstConverged(errorsOf(energies, 'change to the next value'), 5)).toBe(1);
  expect(firstConverged(errorsOf(energies, 'difference from the highest value'), 5)).toBe(3);
});

test('a chance crossing does not count, and a scan may never converge', () => {
  expect(firstConverged([9, 0.1, 4, 0.5, 0.2], 1)).toBe(3);
  expect(firstConverged([9, 0.1, 4], 1)).toBeUndefined();
});
