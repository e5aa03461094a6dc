import { ELEMENTS } from '#lib/crystal/elements.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { apply, inverse, type Mat3, triple, Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure, Format } from './file-structure.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { endsEarly, expected, type Line, vectorOn, wordsOf } from './lines.ts';
import { decimalOf, refuseCutCoordinate } from './numbers.ts';
import { speciesOf } from './species.ts';

const isNumber = (word: string) => decimalOf(word) !== undefined;

/** One factor, one for each Cartesian axis, or, if negative, the volume of the cell. */
function scaleFactors(line: Line, vectors: Mat3): Vec3 {
  const end = line.words.findIndex((word) => !isNumber(word));
  const factors = line.words.slice(0, end < 0 ? undefined : end).map((word) => defined(decimalOf(word)));
  const [first = 0] = factors;
  if (factors.length === 1) return triple(() => (first < 0 ? Math.cbrt(-first / (volumeOf(vectors) || 1)) : first));
  if (factors.length === 3 && factors.every((factor) => factor > 0)) return Vec3.parse(factors);
  throw expected(line, 'one scale factor, or three positive ones');
}

/** VASP 4 has no line of names. The comment stands in if it is nothing but them: "Fe P O", "FePO4" or "Fe4 P4 O16". */
function namesInComment(comment: string, counts: number[]): string[] | undefined {
  const parts = [...comment.matchAll(/\s*([A-Z][a-z]?)(?:_[a-z]+)?(\d*)/gy)];
  const names = parts.map(([, name = '']) => name);
  const isWhole = parts.map(([text]) => text).join('') === comment.trimEnd();
  const ratios = parts.map(([, , amount], i) => Number(amount || 1) / (counts[i] ?? 0));
  const fitsCounts = !/\d/.test(comment) || new Set(ratios).size === 1;
  return isWhole && fitsCounts && names.length === counts.length ? names : undefined;
}

function fixedOn(line: Line): FileSite['fixed'] {
  const flags = triple((i) => line.words[3 + i]?.match(/^\.?([TF])(rue|alse)?\.?$/i)?.[1]?.toUpperCase());
  if (flags.includes(undefined)) throw expected(line, 'three flags, T or F, after the position');
  return flags.includes('F') ? triple((i) => flags[i] === 'F') : undefined;
}

/** The format is that of https://www.vasp.at/wiki/index.php/POSCAR. */
function readPoscar(text: string): FileStructure {
  const lines = text.trimEnd().split('\n');
  let consumed = 1;
  const peek = (): Line => ({ number: consumed + 1, words: wordsOf(lines[consumed] ?? '') });
  function take(what: string): Line {
    if (consumed >= lines.length) throw endsEarly(lines.length, what);
    const line = peek();
    consumed += 1;
    return line;
  }

  const scaleLine = take('the scale factor');
  const vectors = triple(() => vectorOn(take('the cell is complete'), 'a cell vector'));
  const factors = scaleFactors(scaleLine, vectors);
  const scaled = (vector: Vec3) => triple((i) => vector[i] * factors[i]);
  const lattice = triple((i) => scaled(vectors[i]));
  checkCell(lattice);

  // VASP wraps both the names and the counts after twenty.
  const header: string[] = [];
  while (/^[a-z]/i.test(peek().words[0] ?? '')) {
    const line = take('the counts');
    const unknown = line.words.find((word) => !speciesOf(word));
    if (unknown)
      throw new Rejection(`"${unknown}" on line ${line.number} is not a chemical element. Check its spelling.`);
    header.push(...line.words);
  }
  const counts: number[] = [];
  do {
    const line = take('the counts of atoms');
    const found = line.words.filter(isNumber).map(Number);
    counts.push(...found);
    const isSurplus = header.length > 0 && counts.length > header.length;
    if (found.length === 0 || isSurplus || !found.every((count) => Number.isInteger(count) && count > 0)) {
      throw expected(line, `a count of atoms for each element${header.length > 0 ? ` of ${header.join(' ')}` : ''}`);
    }
  } while (counts.length < header.length);
  const total = counts.reduce((sum, count) => sum + count, 0);
  checkAtomCount(total);

  const isSelective = /^s/i.test(peek().words[0] ?? '') && Boolean(take('the positions'));
  const modeLine = take('the positions');
  if (!/^[dck]/i.test(modeLine.words[0] ?? '')) throw expected(modeLine, '"Direct" or "Cartesian"');
  const isCartesian = /^[ck]/i.test(modeLine.words[0] ?? '');
  const rows = Array.from({ length: total }, (_, i) => take(`atom ${i + 1} of ${total}`));
  const positions = rows.map((row, i) => vectorOn(row, `the position of atom ${i + 1} of ${total}`));
  // Velocities come after an empty line or a heading, so more numbers here are more atoms.
  if (isNumber(peek().words[0] ?? '')) {
    throw new Rejection(
      `Line ${peek().number} holds another position, though the counts add up to ${total}. Correct the counts.`,
    );
  }
  refuseCutCoordinate(
    text,
    rows.flatMap((row) => row.words.slice(0, 3)),
  );

  // Many programs end each line with the element. Three more words there are flags, not labels.
  const labelAt = isSelective ? 6 : 3;
  const labels = rows.map(({ words }) => (words.length === labelAt + 1 ? (words[labelAt] ?? '') : ''));
  const labelled = labels.every((label) => ELEMENTS.has(label.replace(/[\d+-]+$/, '')));
  const names = header.length > 0 ? header : namesInComment(lines[0] ?? '', counts);
  const symbols =
    names?.flatMap((name, i) => Array<string>(counts[i] ?? 0).fill(name)) ?? (labelled ? labels : undefined);
  if (!symbols) {
    throw new Rejection(
      'It names no elements, as is usual for VASP 4. Add a line with their symbols above the counts on line 6.',
    );
  }
  const toFractional = inverse(lattice);
  const sites = rows.map((row, i): FileSite => {
    const species = speciesOf(defined(symbols[i]));
    if (!species) throw new Rejection(`"${symbols[i]}" on line 1 is not a chemical element. Check its spelling.`);
    if (labelled && speciesOf(defined(labels[i]))?.element !== species.element) {
      throw new Rejection(
        `The atom on line ${row.number} is labelled ${labels[i]}, but the names and counts make it ${species.element}. Correct one of them.`,
      );
    }
    const position = defined(positions[i]);
    const fixed = isSelective ? fixedOn(row) : undefined;
    return {
      ...species,
      position: isCartesian ? apply(scaled(position), toFractional) : position,
      occupancy: 1,
      ...(fixed && { fixed }),
    };
  });
  const notes =
    header.length > 0
      ? []
      : [
          `It has no line of element names, so they were taken from ${names ? 'its comment' : 'the labels of its atoms'}.`,
        ];
  return { lattice, sites, notes, fixesAlongCell: true };
}

export const poscar: Format = {
  name: 'a POSCAR',
  recognises: (text) => /^.*\n[ \t]*[+-]?[\d.]+.*\n[ \t]*[+-]?[\d.]+/.test(text),
  read: readPoscar,
};
