import { expect, test } from '@jest/globals';
import { landmarkOrbit } from '#lib/crystal/landmark.ts';
import { analyseSymmetry, operationsOf } from '#lib/crystal/moyo.ts';
import type { Site } from '#lib/crystal/structure.ts';
import { diagonal, supercellOf } from '#lib/crystal/supercell.ts';
import { triple } from '#lib/crystal/vector.ts';

const { lattice, sites } = supercellOf(
  { lattice: diagonal([3, 3, 3]), sites: [{ element: 'Po', position: [0, 0, 0] }] },
  diagonal([8, 8, 8]),
);
const moved = (site: Site, by: (axis: number) => number) => ({
  ...site,
  position: triple((i) => site.position[i] + by(i)),
});

test.each([
  ['a vacancy', sites.slice(1), 221],
  ['two vacancies side by side', sites.slice(2), 123],
  ['one atom moved', sites.map((site, atom) => moved(site, () => (atom === 9 ? 0.005 : 0))), 160],
  ['every atom moved', sites.map((site, atom) => moved(site, (i) => 0.002 * Math.sin((3 * atom + i) ** 2))), 1],
])('a large cell with %s keeps its space group, and gives the search few atoms to start from', (_, changed, group) => {
  const structure = { lattice, sites: changed };
  expect(analyseSymmetry(structure, 0.01).spaceGroup).toBe(group);
  const rotations = operationsOf(221).map((each) => each.rotation);
  const { size } = landmarkOrbit(structure, Array(changed.length).fill(1), rotations, 0.01);
  expect(size).toBeGreaterThan(0);
  expect(size).toBeLessThanOrEqual(8);
});
