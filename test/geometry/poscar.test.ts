import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { writeCif } from '#lib/crystal/cif-writer.ts';
import { writePoscar } from '#lib/crystal/poscar-writer.ts';
import { convertFile, findMaterial } from '#lib/tasks/geometry.ts';
import { poscar } from '../../services/geometry/formats/poscar.ts';
import { largestDifference, numbersOf, redescriptions, SEEDED, structures } from '../crystal/arbitraries.ts';
import { attach, files, info, read, refusal, run } from './service.ts';

const CELL = '4.123 0 0\n0 4.123 0\n0 0 4.123';
const UNIT_CELL = '1 0 0\n0 1 0\n0 0 1';
const ATOMS = '0.0000 0.0000 0.0000\n0.5000 0.5000 0.5000\n';
const CSCL = `salt\n1.0\n${CELL}\nCs Cl\n1 1\nDirect\n${ATOMS}`;
const selective = (flags: string) =>
  CSCL.replace(`Direct\n${ATOMS}`, `Selective dynamics\nDirect\n0 0 0 ${flags}\n.5 .5 .5 T T T\n`);

test.each([
  ['as it is', CSCL],
  ['with a volume', `salt\n${-(4.123 ** 3)}\n${UNIT_CELL}\nCs Cl\n1 1\nDirect\n${ATOMS}`],
  [
    'with three scales, in Cartesian',
    'salt\n4.123 8.246 1\n1 0 0\n0 .5 0\n0 0 4.123\nCs Cl\n1 1\nCart\n0 0 0\n.5 .25 2.0615\n',
  ],
  ['with names in the comment', `Cs Cl\n1.0\n${CELL}\n1 1\nDirect\n${ATOMS}`],
  ['with names after the atoms', `salt\n1.0\n${CELL}\n1 1\nDirect\n0 0 0 Cs\n.5 .5 .5 Cl\n`],
  ['with the names of potentials', CSCL.replace('Cs Cl', 'Cs_sv/6b3a Cl/1f ! from POTCAR')],
  ['with velocities', `${CSCL}\n0.1 0 0\n0 0.2 0\n`],
  ['with every atom free', selective('T T T')],
  ['with a byte-order mark, CRLF and tabs', `\uFEFF${CSCL.replaceAll('\n', '\r\n').replaceAll(' ', '\t')}\r\n`],
  ['in capitals', CSCL.toUpperCase()],
])('a POSCAR %s gives the cell of the library', async (_, text) => {
  const { structure, known, phase } = await run(findMaterial, { formula: 'CsCl' });
  expect(await read(text)).toMatchObject({ structure, known, phase, formula: 'CsCl' });
});

test.each([
  ['no names', `salt\n1.0\n${CELL}\n1 1\nDirect\n${ATOMS}`, /names no elements/],
  ['a comment against its counts', `CsCl2\n1.0\n${CELL}\n1 1\nDirect\n${ATOMS}`, /names no elements/],
  ['labels against its names', CSCL.replace(ATOMS, '0 0 0 Cl\n.5 .5 .5 Cs\n'), /line 9 is labelled Cl.*Cs/],
  ['an unknown element', CSCL.replace('Cl', 'Xx'), /"Xx" on line 6/],
  ['too few atoms', CSCL.replace('1 1', '1 2'), /before atom 3 of 3.*truncated/],
  ['too many atoms', `${CSCL}0.5 0 0\n`, /Line 11 holds another position/],
  ['a cut last number', CSCL.slice(0, -5), /truncated/],
  ['decimal commas', CSCL.replaceAll('0.5000', '0,5'), /Line 10/],
  ['a flat cell', CSCL.replace('0 0 4.123', '4.123 0 0'), /zero volume/],
  ['overlapping atoms', CSCL.replaceAll('0.5000', '0.9900'), /atom 1 \(Cs\) and atom 2 \(Cl\) are 0\.071 Å apart/],
  ['a billion atoms', CSCL.replace('1 1', '1 1000000000'), /limit of 20000 atoms/],
  ['too many bytes', CSCL + ' '.repeat(20e6), /limit of 20 MB/],
  ['an oblique constraint', selective('F F T').replace('0 0 4.123', '1 0 4.123'), /Atom 1.*oblique/],
  ['UTF-16', Buffer.from(CSCL, 'utf16le'), /UTF-8/],
  ['nothing', '\n', /empty/],
  ['another format', 'HEADER water\nEND\n', /not laid out as/],
])('a file with %s is refused', async (_, text, message) => {
  expect(await refusal(read(text))).toMatch(message);
});

test('fixed atoms and vacuum keep the cell as given', async () => {
  const pinned = await read(selective('T T F'));
  expect(pinned.structure.sites.map((site: any) => site.fixed)).toEqual([[false, false, true], undefined]);
  const slab = CSCL.replace('0 0 4.123', '0 0 20').replace(/0.5000\n$/, '0.1\n');
  expect(await read(slab)).toMatchObject({
    hasVacuum: true,
    known: {},
    structure: {
      lattice: [
        [4.123, 0, 0],
        [0, 4.123, 0],
        [0, 0, 20],
      ],
    },
  });
  expect(await refusal(read(slab, { lattice: { a: 4 } }))).toMatch(/kept as given/);
});

test('a file must be the formula and phase named with it', async () => {
  expect(await read(CSCL, { formula: 'cesium chloride', phase: 'b2' })).toMatchObject({ phase: 'B2' });
  expect(await read(CSCL.replace('Cs Cl', 'Tl Cl'), { phase: 'B2' })).toMatchObject({ formula: 'TlCl', known: {} });
  expect(await refusal(read(CSCL, { formula: 'NaCl' }))).toMatch(/holds CsCl.*names NaCl/);
  expect(await refusal(read(CSCL, { phase: 'rocksalt' }))).toMatch(/no\. 221.*no\. 225/);
  const lonsdaleite = writePoscar((await run(findMaterial, { formula: 'lonsdaleite' })).structure, '');
  expect(await read(lonsdaleite)).toMatchObject({ known: { character: 'insulator' } });
  expect(await refusal(read(lonsdaleite, { formula: 'graphite' }))).toMatch(/other sites/);
});

test('what is written reads back, whatever the title', async () => {
  await fc.assert(
    fc.property(structures, fc.string({ unit: 'binary-ascii' }), (structure, title) => {
      const back: any = poscar.read(writePoscar(structure, title), {} as any);
      expect(back.sites.map((site: any) => site.element)).toEqual(structure.sites.map((site) => site.element));
      expect(largestDifference(numbersOf(back), numbersOf(structure))).toBeLessThan(1e-11);
    }),
    SEEDED,
  );
});

test('both writers keep the hand of quartz, in any description', async () => {
  const { structure } = await run(findMaterial, { formula: 'quartz' });
  await fc.assert(
    fc.property(redescriptions, fc.constantFrom(writeCif, writePoscar), async (redescribe, write) => {
      const back = await read(write(redescribe(structure), "a\n_cell_length_a 1\n'"));
      expect(largestDifference(numbersOf(back.structure), numbersOf(structure))).toBeLessThan(1e-7);
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

test('convert picks the format by name, and says what it drops', async () => {
  const attachment = await attach(selective('F F F'));
  const asPoscar = await run(convertFile, { attachment, name: 'out/POSCAR' });
  expect(String(await files.read(asPoscar.ref))).toMatch(/F F F/);
  const asCif = await run(convertFile, { attachment, name: 'salt.CIF' });
  expect(await info(await files.read(asCif.ref))).toMatchObject({ formula: 'CsCl', sites: 2, spaceGroup: 221 });
  expect(asCif.notes).toEqual([expect.stringMatching(/fixed/)]);
  expect(await refusal(run(convertFile, { attachment, name: 'salt.pdb' }))).toMatch(/\.cif, \.vasp/);
});
