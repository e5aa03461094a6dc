import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { findOverlap } from '#lib/crystal/contacts.ts';
import { momentOf } from '#lib/crystal/moments.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { apply, dot, inverse } from '#lib/crystal/vector.ts';
import { PwInput } from '#lib/qe/pw-input.ts';
import { writeStructure } from '../../services/geometry/convert.ts';
import { buildEntry } from '../../services/geometry/library/build.ts';
import { libraryEntries } from '../../services/geometry/library/entries.ts';
import { largestDifference, lattices, redescriptions, SEEDED, vectors } from '../crystal/arbitraries.ts';
import { info, parse, read } from './service.ts';

const FEW = { ...SEEDED, numRuns: 20 };
const site = fc.record({
  element: fc.constantFrom('H', 'O', 'Co'),
  position: vectors(),
  moment: vectors(3).map(([x, y, z]): [number, number, number] => [x, y, z + 5]),
  fixed: fc.constantFrom<[boolean, boolean, boolean]>([true, true, true], [false, true, false]),
});
const decorated = fc
  .record({ lattice: lattices, sites: fc.uniqueArray(site, { minLength: 1, selector: (each) => each.element }) })
  .map(({ lattice, sites }) => ({ lattice, sites: sites.map((each, i) => ({ ...each, label: `site${i}` })) }));

/** Numbers that no rotation changes. */
const shapeOf = ({ lattice, sites }: Structure) => [
  ...lattice.flatMap((a) => lattice.map((b) => dot(a, b))),
  ...sites.flatMap((each) => each.position),
];
const momentsOf = ({ lattice, sites }: Structure) =>
  sites.flatMap((each) => lattice.map((axis) => dot(axis, momentOf(each))));

test.each([
  ['x.extxyz', ['moment', 'fixed', 'label']],
  ['x.mcif', ['moment', 'label']],
  ['x.in', ['moment', 'fixed']],
  ['x.vasp', ['fixed']],
])('%s reads back as it was written, with %j', async (name, held) => {
  const property = fc.asyncProperty(decorated, async (structure) => {
    const { text, notes } = writeStructure(structure, name, name.endsWith('vasp'));
    const back = await parse(text);
    expect(largestDifference(shapeOf(back), shapeOf(structure))).toBeLessThan(1e-7);
    if (held.includes('moment')) expect(largestDifference(momentsOf(back), momentsOf(structure))).toBeLessThan(1e-6);
    for (const key of ['element', ...held.filter((each) => each !== 'moment')])
      expect(back.sites.map((each: any) => each[key])).toEqual(structure.sites.map((each: any) => each[key]));
    expect(notes.filter((note) => note.includes('cannot'))).toHaveLength(3 - held.length);
  });
  await fc.assert(property, FEW);
});

const entry = (formula: string) => buildEntry(libraryEntries().find((each) => each.formula === formula)!);

test('the cell of a study is the same in any format, orientation, order and supercell', async () => {
  const formats = fc.constantFrom('x.xyz', 'x.cif', 'x.in', 'x.vasp');
  const property = fc.asyncProperty(
    fc.constantFrom('ZnO', 'TiO2', 'Bi'),
    formats,
    redescriptions,
    async (formula, name, redescribe) => {
      const [plain, other] = [
        writeStructure(entry(formula), 'x.vasp').text,
        writeStructure(redescribe(entry(formula)), name).text,
      ];
      expect((await info(other)).spaceGroup).toBe((await info(plain)).spaceGroup);
      const [a, b] = [(await read(plain)).structure, (await read(other)).structure];
      expect(largestDifference(shapeOf(a), shapeOf(b))).toBeLessThan(1e-6);
    },
  );
  await fc.assert(property, FEW);
});

test('moments turn with the lattice', async () => {
  // A moment that points along a bond must still do so, whichever of the equivalent cells is chosen.
  const property = fc.property(lattices, redescriptions, (lattice, redescribe) => {
    const bond = (from: any, to: any, cell: Structure['lattice']) =>
      neighbourFinder({ lattice: cell, sites: [from, to] }, 1.3)(0).find(({ index }) => index === 1)!.vector;
    const at = (...point: number[]) => apply(point as any, inverse(lattice));
    const plain: Structure = {
      lattice,
      sites: [
        { element: 'C', position: at(0, 0, 0), label: 'C7' },
        { element: 'O', position: at(0.6, 0.7, 0.5) },
      ],
    };
    fc.pre(!findOverlap(plain));
    const moved = redescribe(plain);
    const oxygens = moved.sites.filter((each) => each.element === 'O');
    const toOxygen = bond(moved.sites.at(-1), oxygens.at(-1), moved.lattice);
    const sites = moved.sites.map((each) => (each.element === 'C' ? { ...each, moment: toOxygen } : each));
    const { primitive } = standardise({ ...moved, sites }, ['C', 'O']);
    const [carbon, oxygen] = primitive.sites;
    expect(carbon.label).toBe('C7');
    expect(largestDifference(momentOf(carbon), bond(carbon, oxygen, primitive.lattice))).toBeLessThan(0.005);
  });
  await fc.assert(property, FEW);
});

test('labels neither split equivalent sites nor reach a pw.x task', async () => {
  const { structure: labelled } = await read(writeStructure(entry('MgO'), 'x.cif').text);
  const { structure: plain } = await read(writeStructure(entry('MgO'), 'x.vasp').text);
  expect(labelled.sites.map((each: any) => each.label)).toEqual([
    expect.stringMatching(/^Mg\d/),
    expect.stringMatching(/^O\d/),
  ]);
  expect(PwInput.shape.structure.parse(labelled)).toEqual(plain);
});
