import { expect, jest, test } from '@jest/globals';
import { compositionOf } from '../../lib/crystal/formula.ts';
import { standardise } from '../../lib/crystal/symmetry.ts';
import { cross, dot, norm } from '../../lib/crystal/vector.ts';
import { antiferromagneticNiO, build, crystal, names, one, placeOf, reference, shellOf } from './crystals.ts';

jest.setTimeout(300_000);

test("slabs and adsorption sites are ASE's", async () => {
  const facets = [
    ['Pt', [1, 1, 1], 'fcc111', { top: 'ontop', bridge: 'bridge', fcc: 'fcc', hcp: 'hcp' }],
    ['Cu', [1, 0, 0], 'fcc100', { top: 'ontop', bridge: 'bridge', hollow: 'hollow' }],
    [
      'Cu',
      [1, 1, 0],
      'fcc110',
      { top: 'ontop', 'bridge-1': 'shortbridge', 'bridge-2': 'longbridge', hollow: 'hollow' },
    ],
    [
      'Fe',
      [1, 1, 0],
      'bcc110',
      { top: 'ontop', 'bridge-1': 'shortbridge', 'bridge-2': 'longbridge', hollow: 'hollow' },
    ],
    ['Fe', [1, 0, 0], 'bcc100', { top: 'ontop', bridge: 'bridge', hollow: 'hollow' }],
    ['Ru', [0, 0, 1], 'hcp0001', { top: 'ontop', bridge: 'bridge', fcc: 'fcc', hcp: 'hcp' }],
    ['Fe', [1, 1, 1], 'bcc111'],
    ['Si', [1, 0, 0], 'diamond100'],
  ];
  const cases = [];
  for (const [symbol, miller, builder, sites] of facets) {
    const { a, c } = standardise(crystal(symbol)).symmetry.conventional;
    const structure = await one(crystal(symbol), 'slab', { miller, layers: 4 });
    const clean = { builder, structure, arguments: { symbol, size: [1, 1, 4], a, ...(c !== a && { c }) } };
    cases.push(clean);
    if (!sites) continue;
    const built = await build(structure, 'adsorbate', { molecule: 'O' });
    expect(names(built)).toEqual(Object.keys(sites));
    for (const { name, structure } of built) {
      const [top, oxygen] = structure.sites.slice(-2).map((site) => placeOf(structure, site)[2]);
      cases.push({ ...clean, structure, site: sites[name], height: oxygen - top });
    }
  }
  const swapped = { ...cases[3], site: 'hcp' };
  expect(await reference('match_ase', [...cases, swapped])).toEqual([...cases.map(() => true), false]);
});

test("every one of pymatgen's terminations is built", async () => {
  const cases = [];
  for (const [formula, phase, miller, planes] of [
    ['TiO2', 'rutile', [1, 1, 0], 3],
    ['TiO2', 'rutile', [1, 0, 1], 3],
    ['SrTiO3', undefined, [1, 1, 0], 2],
    ['ZnO', undefined, [1, 0, 0], 2],
    ['Mg', undefined, [1, 0, 1], 2],
  ]) {
    const bulk = standardise(crystal(formula, phase)).conventional;
    const built = await Promise.all([2, 4].map((periods) => build(bulk, 'slab', { miller, layers: periods * planes })));
    cases.push({ bulk, miller, slabs: built.flat().map(({ structure }) => structure) });
  }
  const found = await reference('match_pymatgen', cases);
  expect(found.map((each) => each.length > 0 && each.every(Boolean))).toEqual(cases.map(() => true));
});

test('there are as many distinct facets as pymatgen finds', async () => {
  const cases = [
    [crystal('Cu'), 3],
    [crystal('Fe'), 2],
    [crystal('TiO2', 'rutile'), 2],
    [crystal('Mg'), 2],
    [crystal('TiO2', 'brookite'), 1],
  ].map(([bulk, index]) => [standardise(bulk).conventional, index]);
  const counts = [];
  for (const [bulk, maxIndex] of cases) {
    counts.push(
      new Set(names(await build(bulk, 'slab', { maxIndex, layers: 1 })).map((name) => name.match(/^(m?-?\d){3}/)[0]))
        .size,
    );
  }
  expect(counts).toEqual(await reference('count_facets', cases));
});

test('planes, vacuum, frozen planes and repeats are as asked, with c along z', async () => {
  const slab = await one(crystal('Cu'), 'slab', {
    miller: [3, 2, 1],
    layers: 11,
    vacuum: 12,
    frozenLayers: 4,
    repeats: [2, 3],
  });
  const heights = slab.sites.map((site) => placeOf(slab, site)[2]);
  const planes = [...new Set(heights.map((height) => height.toFixed(4)))].map(Number).sort((a, b) => a - b);
  expect([planes.length, slab.sites.length]).toEqual([11, 66]);
  expect(slab.lattice[2]).toEqual([0, 0, expect.closeTo(planes[10] - planes[0] + 12, 3)]);
  expect([slab.lattice[0][2], slab.lattice[1][2]]).toEqual([0, 0]);
  expect(slab.sites.map((site) => Boolean(site.fixed))).toEqual(heights.map((height) => height < planes[3] + 0.01));
});

test.each([
  ['MgO', { miller: [1, 0, 0] }, /is stoichiometric, symmetric .* non-polar/],
  ['MgO', { miller: [1, 1, 1] }, /is stoichiometric, asymmetric .* and polar/],
  ['MgO', { miller: [1, 1, 1], layers: 5, termination: 'O' }, /Mg2O3.*not stoichiometric, symmetric .* non-polar/],
  ['rutile', { miller: [1, 1, 0] }, /top plane is O .* is stoichiometric, symmetric/],
  ['graphite', { miller: [0, 0, 1] }, /breaks no bonds/],
  ['Si', { miller: [1, 1, 1] }, /breaks 1 Si-Si bond/],
])('%s %j says what it is', async (formula, options, message) => {
  expect((await build(crystal(formula), 'slab', options))[0].description).toMatch(message);
});

test('no cut parts a carbonate ion', async () => {
  for (const { structure, description } of await build(crystal('calcite'), 'slab', { maxIndex: 1, layers: 5 })) {
    const carbons = [...structure.sites.keys()].filter((atom) => structure.sites[atom].element === 'C');
    expect(carbons.map((atom) => shellOf(structure, atom, 1.4).length)).toEqual(carbons.map(() => 3));
    expect(compositionOf(structure).O).toBe(3 * carbons.length);
    expect(description).toContain('CO3 groups are kept whole');
  }
});

test("an antiferromagnet's indices are those of its atoms, and its moments turn with it", async () => {
  const slab = await one(antiferromagneticNiO([1, 1, 1]), 'slab', { miller: [1, 0, 0], layers: 2 });
  expect(compositionOf(slab)).toEqual({ Ni: 4, O: 4 });
  expect(norm(cross(slab.lattice[0], slab.lattice[1]))).toBeCloseTo(4.17 ** 2, 5);
  const [up, down] = ['Ni1', 'Ni2'].map((label) => slab.sites.find((site) => site.label === label).moment);
  expect([Math.abs(up[2]), dot(up, down)]).toEqual([expect.closeTo(1, 4), expect.closeTo(-3, 4)]);
  const facets = await build(antiferromagneticNiO([1, 1, 1]), 'slab', { maxIndex: 1, termination: 'Ni' });
  const alongNormal = facets.map(({ structure }) => Math.abs(structure.sites.find((site) => site.moment).moment[2]));
  expect(alongNormal.sort()).toEqual([expect.closeTo(3 ** -0.5, 4), expect.closeTo(3 ** 0.5, 4)]);
});

test.each([
  [{}, /exactly one/],
  [{ miller: [0, 0, 0] }, /cannot all be 0/],
  [{ miller: [1, 1, 1], termination: 'Zn' }, /can be Mg, O/],
  [{ miller: [1, 0, 0], layers: 3, frozenLayers: 4 }, /cannot be frozen/],
  [{ miller: [1, 0, 0], layers: 100, repeats: [20, 20] }, /limit is 20000/],
])('refuses %j', (options, message) => expect(build(crystal('MgO'), 'slab', options)).rejects.toThrow(message));
