import { afterAll, expect, jest, test } from '@jest/globals';
import { compositionOf } from '../../lib/crystal/formula.ts';
import { neighbourFinder } from '../../lib/crystal/neighbours.ts';
import { antiferromagneticNiO, build, builders, crystal, one } from './crystals.ts';

// The first call compiles icet.
jest.setTimeout(1_200_000);
afterAll(builders.close);

test('an equal alloy has as many like as unlike neighbours in its first two shells', async () => {
  const [{ structure, description }] = await build(crystal('Cu'), 'sqs', { sublattices: { Cu: { Cu: 0.5, Au: 0.5 } } });
  expect(compositionOf(structure)).toEqual({ Au: 16, Cu: 16 });
  for (const [cutoff, neighbours] of [
    [3, 12],
    [3.7, 18],
  ]) {
    const around = neighbourFinder(structure, cutoff);
    const unlike = structure.sites.flatMap(({ element }, atom) =>
      around(atom).filter(({ index }) => structure.sites[index].element !== element),
    );
    expect(unlike).toHaveLength((32 * neighbours) / 2);
  }
  expect(description).toMatch(/residual error .* over 3 pair correlations/);
});

test('two sublattices take vacancies, and only the seed decides where', async () => {
  const [Sr, O] = [
    { Sr: 0.5, La: 0.25, vacancy: 0.25 },
    { O: 0.875, vacancy: 0.125 },
  ];
  const first = await one(crystal('SrTiO3'), 'sqs', { sublattices: { Sr, O }, supercell: [2, 2, 2] });
  expect(compositionOf(first)).toEqual({ Sr: 4, La: 2, Ti: 8, O: 21 });
  expect(await one(crystal('SrTiO3'), 'sqs', { sublattices: { O, Sr }, supercell: [2, 2, 2] })).toEqual(first);
  expect(await one(crystal('SrTiO3'), 'sqs', { sublattices: { Sr, O }, supercell: [2, 2, 2], seed: 2 })).not.toEqual(
    first,
  );
});

test('atoms that stay keep their moments', async () => {
  const { sites } = await one(antiferromagneticNiO(), 'sqs', {
    sublattices: { Ni: { Ni: 0.667, Mg: 0.333 } },
    supercell: [3, 2, 1],
  });
  expect(sites.filter((site) => site.moment).map((site) => site.element)).toEqual(Array(8).fill('Ni'));
});

test.each([
  [{ sublattices: { Cu: { Cu: 0.5, Au: 0.5 } }, supercell: [3, 3, 3] }, /nearest that fit are Au 0.5185 \(14 of 27\)/],
  [{ sublattices: { Cu: { Cu: 0.999, Au: 0.001 } } }, /nearest that fit are Au 0.005 \(1 of 200\)/],
  [{ sublattices: { Cu: { Au: 0.25 } } }, /add up to 0.25/],
  [{ sublattices: { Ni: { Ni: 0.5, Au: 0.5 } } }, /no Ni/],
  [{ sublattices: { Cu: { Au: 1 } } }, /nothing to arrange/],
  [{ sublattices: { Cu: { Cu: 0.5, Au: 0.5 } }, supercell: [10, 10, 10] }, /limit/],
])('refuses %j', (options, message) => expect(build(crystal('Cu'), 'sqs', options)).rejects.toThrow(message));
