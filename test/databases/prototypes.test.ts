import { expect, test } from '@jest/globals';
import { shortestBond } from '../../lib/crystal/measures.ts';
import { findAnywhere } from '../../services/geometry/find.ts';

const find = (formula: string, phase: string, more = {}) =>
  findAnywhere({ formula, phase, source: 'library', ...more }, undefined as any);

// Measured lattice constants in Å, except for bcc copper, which has the volume of fcc copper.
test.each([
  ['ScN', 'rocksalt', 225, 4.5],
  ['BaZrO3', 'cubic perovskite', 221, 4.19],
  ['GaN', 'zinc blende', 216, 4.5],
  ['ZnAl2O4', 'spinel', 227, 8.09],
  ['GeO2', 'rutile', 136, 4.4],
  ['K2S', 'antifluorite', 225, 7.39],
  ['Cu', 'bcc', 229, 2.87],
])('%s is built as %s, within a tenth of its size', async (formula, phase, spaceGroup, a) => {
  const { symmetry, latticeGuessed, provenance } = await find(formula, phase);
  expect([symmetry.spaceGroup, latticeGuessed]).toEqual([spaceGroup, true]);
  expect(Math.abs(symmetry.conventional.a / a - 1)).toBeLessThan(0.1);
  expect(provenance[0]).toContain('Its size is a guess');
});

test('elements of equal amount take their sites in the order written', async () => {
  expect(shortestBond((await find('BaZrO3', 'perovskite')).structure).between).toMatch(/Zr/);
  expect(shortestBond((await find('ZrBaO3', 'perovskite')).structure).between).toMatch(/Ba/);
});

test('a given lattice replaces the guess', async () => {
  expect(await find('ScN', 'rocksalt', { lattice: { a: 4.5 } })).toMatchObject({
    latticeGuessed: false,
    symmetry: { conventional: { a: expect.closeTo(4.5) } },
  });
});

test.each([
  ['ScN', 'cubic'],
  ['Sc2O3', 'rocksalt'],
  ['ScN', 'alpha'],
])('%s is not built as %s', async (formula, phase) => {
  await expect(find(formula, phase)).rejects.toThrow('not in the built-in library');
});
