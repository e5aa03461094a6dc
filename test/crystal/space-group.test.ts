import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { exactOperations } from '#lib/crystal/exact-operations.ts';
import { foldSupercell } from '#lib/crystal/fold.ts';
import { groupsLike } from '#lib/crystal/group-signature.ts';
import { rightHanded } from '#lib/crystal/handedness.ts';
import { datasetOf, primitiveOperationsOf } from '#lib/crystal/moyo.ts';
import { spaceGroupOf } from '#lib/crystal/space-group.ts';
import { add, apply, inverse, scale } from '#lib/crystal/vector.ts';
import { between, redescriptions, vectors } from './arbitraries.ts';
import { cellFor, crystal, GENERAL } from './crystals.ts';

const TOLERANCE = 0.01;
const GROUPS = Array.from({ length: 230 }, (_, i) => i + 1);

test('198 groups have a signature of their own', () => {
  const alike = GROUPS.map((group) => groupsLike(primitiveOperationsOf(group)));
  expect(GROUPS.filter((group) => !alike[group - 1].includes(group))).toEqual([]);
  expect(alike.filter((groups) => groups.length === 1)).toHaveLength(198);
});

test.each(GROUPS)('any description of a crystal in group %i has its operations and its number', async (group) => {
  // No two images of these come close, which would leave the cell to moyo.
  const orbits = { Si: [0.113, 0.271, 0.352], O: GENERAL.O, ...(group < 75 && { H: GENERAL.H }) };
  const structure = crystal(group, cellFor(group), orbits);
  await fc.assert(
    fc.property(redescriptions, (redescribe) => {
      const cell = redescribe(structure);
      expect(groupsLike(exactOperations(foldSupercell(cell, 1e-3), TOLERANCE) ?? [])).toContain(group);
      expect(spaceGroupOf(cell, TOLERANCE)).toEqual({ number: group, isClearCut: true });
    }),
    { seed: group, numRuns: 1, endOnFailure: true },
  );
});

test.each([76, 78, 152, 154, 212, 213])('left-handed axes do not turn group %i into its mirror image', (group) => {
  const { lattice, sites } = crystal(group, cellFor(group), GENERAL);
  const swapped = ([first, second, third]) => [second, first, third];
  const cell: any = {
    lattice: swapped(lattice),
    sites: sites.map((site) => ({ ...site, position: swapped(site.position) })),
  };
  expect(spaceGroupOf(cell, TOLERANCE).number).toBe(group);
});

test('a supercell is left to moyo', () => {
  expect(exactOperations(crystal(229, { a: 3, b: 3, c: 3 }, { Fe: [0, 0, 0] }), TOLERANCE)).toBeUndefined();
});

test.each([
  [0.0002, 221],
  [0.004, undefined],
  [0.02, undefined],
  [0.1, 99],
])('a perovskite whose Ti is %f Å off centre is settled as %s', (shift, group) => {
  const cell = crystal(221, { a: 4, b: 4, c: 4 }, { Ba: [0, 0, 0], O: [0.5, 0.5, 0] });
  cell.sites.push({ element: 'Ti', position: [0.5, 0.5, 0.5 + shift / 4] });
  expect(groupsLike(exactOperations(cell, TOLERANCE) ?? [])[0]).toBe(group);
});

test('where the operations of a distorted crystal are beyond doubt, moyo finds their group', async () => {
  const coordinate = fc.constantFrom(0, 0, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 0.137);
  const position = fc.tuple(coordinate, coordinate, coordinate);
  const distortion = fc.tuple(vectors(), between(-4.5, -0.5)).map(([way, power]) => scale(way, 10 ** power));
  const cases = fc.tuple(fc.integer({ min: 1, max: 230 }), position, distortion, distortion, redescriptions);
  let settled = 0;
  await fc.assert(
    fc.property(cases, ([group, site, shift, strain, redescribe]) => {
      const { lattice, sites } = crystal(group, cellFor(group), { Si: site });
      sites[0].position = add(sites[0].position, apply(shift, inverse(lattice)));
      lattice[2] = add(lattice[2], strain);
      const cell = foldSupercell(redescribe({ lattice, sites }), 1e-3);
      const groups = groupsLike(exactOperations(cell, TOLERANCE) ?? []);
      if (groups.length === 0) return;
      settled += 1;
      expect(groups).toContain(datasetOf(rightHanded(cell), TOLERANCE).dataset.number);
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(settled).toBeGreaterThan(25);
});
