import { apply, inverse, type Mat3, scale, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import { PwLog } from '#lib/qe/pw-log.ts';
import { ANGSTROM_PER_BOHR } from '#lib/units.ts';
import type { FileSite, FileStructure, Format } from './file-structure.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { atomsOf, cardsIn, cellOf, speciesOfLabel } from './pw-cards.ts';
import { withStartingMoments } from './pw-starting-moments.ts';

/** Fortran's fixed columns let numbers touch: 0.5000000-10.2500000. */
const numbersIn = (text = '') => (text.match(/-?\d*\.\d+/g) ?? []).map(Number);
const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;
const allOf = (text: string, pattern: RegExp) => [...text.matchAll(new RegExp(pattern, 'gim'))];

const stopsBefore = (what: string) =>
  new Rejection(`The run stops before it prints ${what}. Attach its input, or copy it again if it is truncated.`);

function vectorIn(text: string | undefined, what: string): Vec3 {
  const numbers = numbersIn(text);
  if (numbers.length !== 3) throw stopsBefore(what);
  return triple((i) => defined(numbers[i]));
}

/** The cell and atoms that pw.x prints before it starts. */
function startOf(text: string): { lattice: Mat3; alat: number; sites: FileSite[]; labels: string[] } {
  const count = Number(text.match(/number of atoms\/cell\s*=\s*(\d+)/i)?.[1] ?? 0);
  checkAtomCount(count);
  const [bohrs] = numbersIn(text.match(/celldm\(1\)=\s*(\S+)/i)?.[1]);
  if (!count || !bohrs) throw stopsBefore('its cell');
  const alat = bohrs * ANGSTROM_PER_BOHR;
  const axes = allOf(text, /^[ \t]*a\([123]\)\s*=\s*\((.*)\)/);
  const lattice = triple((i) => scale(vectorIn(axes[i]?.[1], 'its cell'), alat));
  const toFractional = inverse(lattice);
  const rows = allOf(text, /^[ \t]*\d+[ \t]+(\S+)[ \t]+tau\([ \t\d*]+\)\s*=\s*\((.*)\)/).slice(0, count);
  if (rows.length < count) throw stopsBefore(`all ${count} of its atoms`);

  const files = allOf(text, /PseudoPot\. #\s*\d+ for\s+(\S+)\s+read from file/).map(([, element]) => `${element}.upf`);
  const types = speciesTable(text);
  const labels = rows.map(([, label = '']) => label);
  const speciesOf = new Map(
    [...new Set(labels)].map((label) => {
      const file = files[types.findIndex((type) => type.label === label)] ?? '';
      return [label, speciesOfLabel(label, file, lineAt(text, rows[labels.indexOf(label)]?.index ?? 0))];
    }),
  );
  const sites = rows.map(([, label = '', coordinates]) => ({
    ...defined(speciesOf.get(label)),
    position: apply(scale(vectorIn(coordinates, 'its atoms'), alat), toFractional),
    occupancy: 1,
  }));
  return { lattice, alat, sites, labels };
}

/** The rows under the first heading that matches, up to an empty line: a label and its first number. */
function tableUnder(text: string, heading: string): { label: string; value: number }[] {
  const rows = text.match(new RegExp(`${heading}.*\\n((?:[ \\t]*\\S.*\\n)*)`, 'i'))?.[1] ?? '';
  return allOf(rows, /^\s*(\S+)\s+(-?[\d.]+)/).map(([, label = '', value]) => ({ label, value: Number(value) }));
}

const speciesTable = (text: string) => tableUnder(text, 'atomic species\\s+valence\\s+mass');

/** The last moments that the run printed, in μB, whether collinear or not. */
function finalMoments(text: string, count: number): Vec3[] | undefined {
  const collinear = allOf(text, /^[ \t]*atom:?\s+\d+.*charge[:=].*magn[:=]\s*(-?\d+\.\d{4})/).map(
    ([, size]): Vec3 => [0, 0, Number(size)],
  );
  const vectors = allOf(text, /^[ \t]*magnetization\s*:(.*)\n/).map(([, numbers]) => vectorIn(numbers, 'its moments'));
  const printed = vectors.length > 0 ? vectors : collinear;
  const whole = printed.length - (printed.length % count);
  return whole > 0 ? printed.slice(whole - count, whole) : undefined;
}

function troubleOf(lines: string[]): string[] {
  const log = new PwLog();
  for (const line of lines) log.read(line);
  const cutShort = (['scfNotConverged', 'outOfTime', 'ionicMaxSteps', 'bfgsFailed'] as const).some((mark) =>
    log.marks.has(mark),
  );
  return cutShort || log.error || !log.marks.has('jobDone')
    ? ['Its run did not finish or did not converge, so this geometry may not be a relaxed one.']
    : [];
}

function readPwOutput(whole: string): FileStructure {
  // A restarted run may have been appended to the first. Lines before it stay, empty, to keep their numbers.
  const begins = allOf(whole, /^[ \t]*Program\s+PWSCF/).at(-1)?.index ?? 0;
  const text = whole.slice(0, begins).replace(/[^\n]+/g, '') + whole.slice(begins);
  const start = startOf(text);
  const count = start.sites.length;
  // What follows the last line break may be half a line.
  const lines = text.split('\n').slice(0, -1);
  const cards = cardsIn(lines);
  const last = cards.findLastIndex(({ name, rows }) => name === 'ATOMIC_POSITIONS' && rows.length >= count);
  const cellCard = cards.slice(0, Math.max(0, last)).findLast(({ name }) => name === 'CELL_PARAMETERS');
  const lattice = cellCard ? cellOf(cellCard, start.alat) : start.lattice;
  checkCell(lattice);
  const card = cards[last];
  const moved = card ? atomsOf(card, count, lattice, start.alat) : [];
  const placed = start.sites.map((site, i) => {
    const { position = site.position, fixed } = moved[i] ?? {};
    return { ...site, position, ...(fixed && { fixed }) };
  });

  const valueFor = (table: ReturnType<typeof tableUnder>) => (label: string) =>
    table.find((row) => row.label === label)?.value ?? 0;
  const moments = finalMoments(text, count);
  const starts = start.labels.map(valueFor(tableUnder(text, 'atomic species\\s+magnetization')));
  const { sites, notes } = moments
    ? { sites: placed.map((site, i) => ({ ...site, moment: moments[i] })), notes: [] }
    : withStartingMoments(
        placed,
        starts.map((size) => [0, 0, size]),
      );
  const valence = start.labels.map(valueFor(speciesTable(text))).reduce((sum, each) => sum + each, 0);
  const [electrons = valence] = numbersIn(text.match(/number of electrons\s*=\s*(\S+)/i)?.[1]);
  const geometry = card
    ? `Its last geometry, on line ${card.heading.number}, was read.`
    : 'It has one geometry, which was read.';
  return {
    lattice,
    sites,
    charge: Number((valence - electrons).toFixed(2)),
    notes: [geometry, ...troubleOf(lines), ...notes],
  };
}

export const pwOutput: Format = {
  name: 'a pw.x output',
  recognises: (text) => /^[ \t]*(Program\s+PWSCF|bravais-lattice\s+index)/im.test(text),
  read: readPwOutput,
};
