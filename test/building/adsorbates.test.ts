import { afterAll, expect, jest, test } from '@jest/globals';
import { findOverlap, hasVacuum } from '../../lib/crystal/contacts.ts';
import { elementOf } from '../../lib/crystal/elements.ts';
import { compositionOf } from '../../lib/crystal/formula.ts';
import { norm } from '../../lib/crystal/vector.ts';
import { build, builders, crystal, molecule, names, one, placeOf, shellOf } from './crystals.ts';

jest.setTimeout(600_000);
afterAll(builders.close);

const platinum = (options = {}) =>
  one(crystal('Pt'), 'slab', { miller: [1, 1, 1], layers: 3, frozenLayers: 1, ...options });
const only = (structure, element) => ({
  ...structure,
  sites: structure.sites.filter((site) => site.element === element),
});

test.each([
  [0.25, [1, 1], 12, 1, 2],
  [0.33, [1, 1], 9, 1, Math.sqrt(3)],
  [1 / 9, [1, 1], 27, 1, 3],
  [1 / 3, [3, 3], 27, 3, Math.sqrt(3)],
  [0.25, [4, 4], 48, 4, 2],
  [1, [2, 2], 12, 4, 1],
])('a coverage of %d on a %j slab gives an even hexagonal layer', async (coverage, repeats, Pt, O, spacings) => {
  const built = await one(await platinum({ repeats }), 'adsorbate', { molecule: 'O', coverage, site: 'fcc' });
  expect(compositionOf(built)).toEqual({ Pt, O });
  expect(built.sites.filter((site) => site.fixed)).toHaveLength(Pt / 3);
  const spacing = spacings * norm((await platinum()).lattice[0]);
  expect(shellOf(only(built, 'O'), 0, 1.1 * spacing)).toEqual(Array(6).fill(expect.closeTo(spacing, 6)));
});

test.each([
  ['CO', 'C'],
  ['*OH', 'O'],
  ['OOH', 'O'],
  ['NH3', 'N'],
  ['CH3', 'C'],
  ['COOH', 'C'],
  ['CH3OH', 'O'],
])('%s binds through %s, at a bond length and with no clash', async (text, anchor) => {
  for (const { name, structure } of await build(await platinum(), 'adsorbate', { molecule: text, coverage: 0.25 })) {
    expect(findOverlap(structure)).toBeUndefined();
    const metal = only(structure, 'Pt');
    const stretchOf = (site) =>
      shellOf({ ...metal, sites: [site, ...metal.sites] }, 0, 8)[0] -
      elementOf('Pt').covalentRadius -
      elementOf(site.element).covalentRadius;
    const [nearest, next] = structure.sites.slice(12).sort((a, b) => stretchOf(a) - stretchOf(b));
    expect(stretchOf(next)).toBeGreaterThan(0.499);
    // The other atoms can hold the anchor up, most of all in a hollow.
    expect(stretchOf(nearest)).toBeLessThan(name === 'top' ? 0.15 : 0.501);
    if (name === 'top') expect(nearest.element).toBe(anchor);
  }
});

test('benzene lies flat, and a tall molecule is given its vacuum', async () => {
  const flat = await one(await platinum(), 'adsorbate', { molecule: 'C6H6', coverage: 1 / 9 });
  const heights = flat.sites.slice(27).map((site) => placeOf(flat, site)[2]);
  expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(0.01);
  const [tall] = await build(await platinum({ vacuum: 8 }), 'adsorbate', { molecule: 'CO' });
  expect(tall.description).toMatch(/taller/);
  expect(hasVacuum(tall.structure)).toBe(true);
  expect(shellOf(tall.structure, 3, 2.2)).toEqual([expect.closeTo(1.128, 6), expect.closeTo(2.12, 6)]);
});

test('compounds have sites over each element, and say which have no room', async () => {
  const magnesia = await one(crystal('MgO'), 'slab', { miller: [1, 0, 0] });
  expect(names(await build(magnesia, 'adsorbate', { molecule: 'H' }))).toEqual([
    'top-Mg',
    'top-O',
    'bridge-MgO',
    'hollow-Mg2O2',
  ]);
  expect((await build(magnesia, 'adsorbate', { molecule: 'H', coverage: 1 }))[0].description).toMatch(
    /left out: top-Mg/,
  );
  const rutile = await one(crystal('rutile'), 'slab', { miller: [1, 1, 0] });
  expect(names(await build(rutile, 'adsorbate', { molecule: 'H', site: 'top' }))).toContain('top-Ti');
  const polar = await one(crystal('MgO'), 'slab', { miller: [1, 1, 1] });
  expect(names(await build(polar, 'adsorbate', { molecule: 'H', site: 'hollow' }))).toEqual(['fcc', 'hcp']);
});

test('what cannot be done is refused', async () => {
  const slab = await platinum();
  const refusal = (structure, options) => expect(build(structure, 'adsorbate', { molecule: 'O', ...options })).rejects;
  await refusal(crystal('Pt')).toThrow(/Cut a slab first/);
  await refusal((await molecule('CO')).structure).toThrow(/needs a slab/);
  await refusal(slab, { coverage: 0.02 }).toThrow(/nearest is 0.0625/);
  await refusal(slab, { molecule: 'C6H6' }).toThrow(/would collide/);
  await refusal(slab, { molecule: 'oxygen' }).toThrow(/Write O or O2/);
  await refusal(await one(crystal('Pt'), 'slab', { miller: [1, 0, 0] }), { site: 'fcc' }).toThrow(
    /top, bridge, hollow/,
  );
});
