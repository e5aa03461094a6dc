import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { findOverlap } from '../../lib/crystal/contacts.ts';
import { compositionOf } from '../../lib/crystal/formula.ts';
import { parametersOf, volumeOf } from '../../lib/crystal/lattice.ts';
import { determinant, norm } from '../../lib/crystal/vector.ts';
import { antiferromagneticNiO, build, crystal, names, one } from './crystals.ts';

test('any right-handed matrix fills its cell once, and each atom keeps its moment and label', async () => {
  const row = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 3, maxLength: 3 });
  const matrices = fc.tuple(row, row, row).filter((matrix) => determinant(matrix) > 0);
  const given = antiferromagneticNiO();
  await fc.assert(
    fc.asyncProperty(matrices, async (repeats) => {
      const cells = determinant(repeats);
      const built = await one(given, 'supercell', { repeats, of: 'given' });
      expect(volumeOf(built.lattice) / volumeOf(given.lattice)).toBeCloseTo(cells, 8);
      expect(findOverlap(built)).toBeUndefined();
      expect(built.sites.filter(({ label, moment }) => label === 'Ni2' && moment[2] < 0)).toHaveLength(cells);
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('repeats are of the conventional cell unless another is named', async () => {
  expect((await one(crystal('Si'), 'supercell', { repeats: [2, 2, 2] })).sites).toHaveLength(64);
  expect((await one(crystal('Si'), 'supercell', { repeats: [2, 2, 2], of: 'primitive' })).sites).toHaveLength(16);
  const magnetic = await one(antiferromagneticNiO(), 'supercell', { repeats: [1, 1, 1], of: 'primitive' });
  expect(compositionOf(magnetic)).toEqual({ Ni: 2, O: 2 });
});

test('strains change what they name', async () => {
  const magnesium = crystal('Mg');
  const before = parametersOf(magnesium.lattice);
  const after = parametersOf((await one(magnesium, 'strain', { axes: [1, 1, -2] })).lattice);
  expect([after.a / before.a, after.c / before.c, after.gamma]).toEqual(
    [1.01, 0.98, 120].map((x) => expect.closeTo(x, 8)),
  );
  const squeezed = await one(magnesium, 'strain', { volume: -5 });
  expect(volumeOf(squeezed.lattice) / volumeOf(magnesium.lattice)).toBeCloseTo(0.95, 10);
  const sheared = await one(crystal('Cu'), 'strain', {
    tensor: [
      [0, 1, 0],
      [1, 0, 0],
      [0, 0, 0],
    ],
  });
  expect(parametersOf(sheared.lattice).gamma).toBeCloseTo(90 - (2 * Math.atan(0.01) * 180) / Math.PI, 8);
});

test('there is one defect for each distinct site', async () => {
  const rutile = await build(crystal('TiO2', 'rutile'), 'vacancy');
  expect(names(rutile)).toEqual(['V_Ti', 'V_O']);
  expect(compositionOf(rutile[1].structure)).toEqual({ Ti: 24, O: 47 });
  expect(rutile[0].description).toMatch(/Wyckoff site 2a of P4_2\/mnm .*multiplicity 24/);
  const doped = await build(crystal('TiO2', 'brookite'), 'substitution', { element: 'N', replaces: 'O' });
  expect(names(doped)).toEqual(['N_O-1', 'N_O-2']);
  expect(compositionOf(doped[0].structure)).toEqual({ Ti: 32, O: 63, N: 1 });
});

test('a supercell that was built first is kept, up to the atom limit', async () => {
  for (const n of [2, 17]) {
    const built = await build(await one(crystal('Cu'), 'supercell', { repeats: [n, n, n] }), 'vacancy');
    expect(built.map(({ structure }) => structure.sites.length)).toEqual([4 * n ** 3 - 1]);
  }
}, 120_000);

test('time reversal makes up and down one site, and unequal moments make two', async () => {
  const [vacancy, ...others] = await build(antiferromagneticNiO(), 'vacancy', { element: 'Ni' });
  expect(others).toEqual([]);
  const net = vacancy.structure.sites.reduce(
    (sum, { moment }) => sum.map((part, i) => part + (moment?.[i] ?? 0)),
    [0, 0, 0],
  );
  expect(norm(net)).toBeCloseTo(1.7, 5);
  const ferrimagnet = antiferromagneticNiO();
  ferrimagnet.sites[1].moment = [0, 0, -1];
  expect(names(await build(ferrimagnet, 'vacancy', { element: 'Ni' }))).toEqual(['V_Ni-1', 'V_Ni-2']);
});

test("a slab's frozen planes are sites of their own, and a substituent stays frozen there", async () => {
  const slab = await one(crystal('Cu'), 'slab', { miller: [1, 0, 0], layers: 4, frozenLayers: 2 });
  const built = await build(slab, 'substitution', { element: 'Zn', supercell: [2, 2, 1] });
  expect(built.map(({ structure }) => Boolean(structure.sites.at(-1).fixed))).toEqual([true, true, false, false]);
});

test.each([
  ['supercell', { repeats: [50, 50, 50] }, /500000 atoms, and the limit is 20000/],
  [
    'supercell',
    {
      repeats: [
        [1, 0, 0],
        [2, 0, 0],
        [0, 0, 1],
      ],
    },
    /one plane/,
  ],
  ['strain', { volume: 1, axes: [1, 1, 1] }, /exactly one/],
  [
    'strain',
    {
      tensor: [
        [0, 1, 0],
        [0, 0, 0],
        [0, 0, 0],
      ],
    },
    /symmetric/,
  ],
  ['strain', { axes: [-50, -50, -50] }, /closer than any bond/],
  ['vacancy', { element: 'O' }, /no O/],
  ['substitution', { element: 'Cu' }, /changes nothing/],
  ['substitution', { element: 'Xx' }, /not a chemical element/],
])('%s refuses %j', (operation, options, message) =>
  expect(build(crystal('Cu'), operation, options)).rejects.toThrow(message),
);
