import { expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { volumeOf } from '../../lib/crystal/lattice.ts';
import { turnedSite } from '../../lib/crystal/moments.ts';
import { diagonal, supercellOf } from '../../lib/crystal/supercell.ts';
import { add, multiply } from '../../lib/crystal/vector.ts';
import { antiferromagneticNiO, build, crystal, one, pattern, shellOf } from './crystals.ts';

jest.setTimeout(300_000);

const fraction = fc.integer({ min: 0, max: 999 }).map((step) => step / 1000);
const three = (item) => fc.tuple(item, item, item);

/** The same atoms, turned, shifted, in another order and perhaps in a larger cell. */
const disguises = (repeats) =>
  fc.tuple(three(fraction), three(fraction), repeats, fc.nat(1000)).map(([turns, shift, size, order]) => (given) => {
    const rotation = turns
      .map((turn, axis) => {
        const [cos, sin] = [Math.cos(2 * Math.PI * turn), Math.sin(2 * Math.PI * turn)];
        return axis === 1
          ? [
              [1, 0, 0],
              [0, cos, sin],
              [0, -sin, cos],
            ]
          : [
              [cos, sin, 0],
              [-sin, cos, 0],
              [0, 0, 1],
            ];
      })
      .reduce(multiply);
    const { lattice, sites } = supercellOf(given, diagonal(size));
    const moved = sites.map((site, atom) => [
      Math.sin(order + atom ** 2),
      { ...turnedSite(site, rotation), position: add(site.position, shift) },
    ]);
    return { lattice: multiply(lattice, rotation), sites: moved.sort(([a], [b]) => a - b).map(([, site]) => site) };
  });

/** Numbers that only the arrangement of the atoms decides. */
function fingerprint(structure) {
  const sums = structure.sites.map((_, atom) =>
    shellOf(structure, atom, 4).reduce((sum, distance) => sum + (4 - distance) ** 2, 0),
  );
  const count = structure.sites.length;
  return [
    volumeOf(structure.lattice) / count,
    Math.min(...sums),
    Math.max(...sums),
    sums.reduce((a, b) => a + b) / count,
  ];
}

function expectSame(found, expected) {
  const prints = (built) =>
    built
      .map(({ structure }) => fingerprint(structure))
      .sort((a, b) => a.reduce((x, y) => x + y) - b.reduce((x, y) => x + y));
  expect(prints(found)).toEqual(prints(expected).map((print) => print.map((each) => expect.closeTo(each, 4))));
}

const CRYSTALS = { rutile: crystal('rutile'), ZnO: crystal('ZnO'), NiO: antiferromagneticNiO() };
const anySize = three(fc.integer({ min: 1, max: 2 }));

test.each(Object.keys(CRYSTALS))('what is built from %s does not depend on how it is written', async (name) => {
  const requests = [
    ['supercell', { repeats: [2, 1, 1] }],
    ['vacancy', { supercell: [1, 1, 1] }],
    ['substitution', { element: 'F', supercell: [1, 1, 1] }],
    ['slab', { maxIndex: 1, layers: 6 }],
    ['strain', { axes: [1, 1, -2] }],
  ];
  const expected = await Promise.all(requests.map((request) => build(CRYSTALS[name], ...request)));
  const { peaks } = await pattern(CRYSTALS[name]);
  await fc.assert(
    fc.asyncProperty(disguises(anySize), async (disguise) => {
      const other = disguise(CRYSTALS[name]);
      for (const [index, request] of requests.entries()) expectSame(await build(other, ...request), expected[index]);
      expect((await pattern(other)).peaks.map(({ miller, intensity }) => [miller, intensity])).toEqual(
        peaks.map(({ miller, intensity }) => [miller, expect.closeTo(intensity, 4)]),
      );
    }),
    { seed: 4, numRuns: 6 },
  );
});

test.each([[[1, 1, 1]], [[1, 1, 0]], [[2, 1, 1]]])(
  'the sites of Pt %j do not depend on how the slab is written',
  async (miller) => {
    const slab = await one(crystal('Pt'), 'slab', { miller, layers: 6, frozenLayers: 2 });
    const options = { molecule: 'H', coverage: 1 };
    const expected = await build(slab, 'adsorbate', options);
    await fc.assert(
      fc.asyncProperty(disguises(anySize.map(([a, b]) => [a, b, 1])), async (disguise) => {
        const found = await build(disguise(slab), 'adsorbate', options);
        expect(found.map(({ name }) => name)).toEqual(expected.map(({ name }) => name));
        expectSame(found, expected);
      }),
      { seed: 4, numRuns: 6 },
    );
  },
);
