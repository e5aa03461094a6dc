import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { latticeFrom } from '../../lib/crystal/lattice.ts';
import { type PwInput, writeNamelist, writePwInput } from '../../lib/qe/pw-input.ts';
import { PwLog } from '../../lib/qe/pw-log.ts';

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const [length, angle] = [between(2, 30), between(75, 105)];
const structures = fc.record({
  lattice: fc.record({ a: length, b: length, c: length, alpha: angle, beta: angle, gamma: angle }).map(latticeFrom),
  sites: fc.array(
    fc.record({
      element: fc.constantFrom('O', 'Si', 'Fe'),
      position: fc.tuple(between(-1, 2), between(-1, 2), between(-1, 2)),
      fixed: fc.option(fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()), { nil: undefined }),
    }),
    { minLength: 1, maxLength: 12 },
  ),
});

const inputFor = (structure): PwInput => ({
  control: { calculation: 'relax' },
  system: { ecutwfc: 30 },
  electrons: { conv_thr: 2e-9 },
  structure,
  pseudopotentials: Object.fromEntries(
    ['O', 'Si', 'Fe'].map((element) => [element, { name: `${element}.upf`, ref: '' }]),
  ),
  kPoints: { mesh: [2, 3, 4], shifted: true },
});

test('the geometry that is written is the one that the log reader reads back', async () => {
  const property = fc.property(structures, (structure) => {
    const lines = writePwInput(inputFor(structure)).split('\n');
    const card = (name, rows) => lines.slice(lines.findIndex((line) => line.startsWith(name)) + 1).slice(0, rows);
    const atoms = structure.sites.length;
    const log = new PwLog();
    const printed = [
      `number of atoms/cell = ${atoms}`,
      'CELL_PARAMETERS (angstrom)',
      ...card('CELL_PARAMETERS', 3),
      'ATOMIC_POSITIONS (crystal)',
      ...card('ATOMIC_POSITIONS', atoms),
    ];
    for (const line of printed.slice(0, -1)) log.read(line);
    expect(log.lastGeometryOf(structure)).toBeUndefined();
    log.read(printed.at(-1)!);

    const numbersOf = ({ lattice, sites }) => [...lattice.flat(), ...sites.flatMap(({ position }) => position)];
    expect(numbersOf(log.lastGeometryOf(structure)!)).toEqual(numbersOf(structure).map((x) => expect.closeTo(x, 10)));
    expect(lines).toContain(`  ntyp = ${new Set(structure.sites.map(({ element }) => element)).size}`);
    const flags = card('ATOMIC_POSITIONS', atoms).map((line) => line.trim().split(/\s+/).slice(4).join(''));
    expect(flags).toEqual(structure.sites.map(({ fixed }) => fixed?.map((held) => (held ? 0 : 1)).join('') ?? ''));
  });
  await fc.assert(property, { seed: 1 });
});

test('any text stays one quoted value', async () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom("'", '\n', '\r', '/', '&', '!', 'a', ' ') }),
    (title) => {
      expect(writeNamelist('CONTROL', { title })).toMatch(/^&CONTROL\n {2}title = '([^'\n\r]|'')*'\n\/\n$/);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('numbers keep ten digits, and whole ones stay whole', async () => {
  const written = (x: number) => /x = (\S+)/.exec(writeNamelist('A', { x }))![1];
  await fc.assert(
    fc.property(between(1e-14, 1e6), (x) => Math.abs(Number(written(x)) / x - 1) < 1e-9),
    { seed: 1 },
  );
  await fc.assert(
    fc.property(fc.nat(100_000), (n) => written(n) === String(n)),
    { seed: 1 },
  );
});

test('the log reader takes any lines without breaking', async () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom(
      'CELL_PARAMETERS (angstrom)',
      'ATOMIC_POSITIONS (crystal)',
      'number of atoms/cell = 1',
      'Si 0 0 0',
      'Error in routine x (1):',
    ),
  );
  const property = fc.property(fc.array(line), structures, (lines, start) => {
    const log = new PwLog();
    for (const text of lines) log.read(text);
    const found = log.lastGeometryOf(start) ?? start;
    return found.sites.every(({ position }) => position.every(Number.isFinite));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
