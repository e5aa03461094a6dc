/** The cards that pw.x's input and output have in common. */
import { apply, inverse, type Mat3, scale, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { evaluate } from '#lib/qe/arithmetic.ts';
import { ANGSTROM_PER_BOHR } from '#lib/units.ts';
import type { FileSite } from './file-structure.ts';
import { expected, type Line, vectorOn, wordsOf } from './lines.ts';
import { decimalOf } from './numbers.ts';
import { type Species, speciesOf } from './species.ts';

export interface Card {
  name: string;
  heading: Line;
  /** In lower case, without its brackets. */
  option: string;
  rows: Line[];
}

const HEADING =
  /^\s*(ATOMIC_(?:SPECIES|POSITIONS|FORCES|VELOCITIES)|CELL_PARAMETERS|(?:ADDITIONAL_)?K_POINTS|CONSTRAINTS|OCCUPATIONS|HUBBARD|SOLVENTS|TOTAL_CHARGE|WANNIER_AC|REF_CELL_PARAMETERS)\b(?!\s*=)([^!#]*)/i;

/** Each card, with every line up to the next one that is not empty or a comment. */
export function cardsIn(lines: string[]): Card[] {
  const cards: Card[] = [];
  for (const [index, text] of lines.entries()) {
    const line = { number: index + 1, words: wordsOf(text.replaceAll(',', ' ')) };
    const [, name, option = ''] = text.match(HEADING) ?? [];
    if (name) {
      const plain = option.replace(/[(){}]/g, '').trim();
      cards.push({ name: name.toUpperCase(), heading: line, option: plain.toLowerCase(), rows: [] });
    } else if (line.words.length > 0) cards.at(-1)?.rows.push(line);
  }
  return cards;
}

export function rowsOf({ name, heading, rows }: Card, count: number): Line[] {
  if (rows.length >= count) return rows.slice(0, count);
  throw new Rejection(
    `${name} on line ${heading.number} has ${rows.length} of its ${count} rows, so it looks truncated. Complete it, or copy the file again.`,
  );
}

/** In Å: the unit that a card names. `alat` is in Å too. */
function unitOf({ name, heading }: Card, option: string, alat: number | undefined): number {
  if (option === 'angstrom') return 1;
  if (option === 'bohr') return ANGSTROM_PER_BOHR;
  if (!/^alat\b/.test(option)) throw expected(heading, `${name} and a unit that pw.x knows`);
  if (!alat)
    throw new Rejection(`${name} on line ${heading.number} is in alat, which nothing sets. Add celldm(1) or A.`);
  return alat;
}

/** Outputs write the unit's length into the heading: CELL_PARAMETERS (alat= 7.01). */
export function cellOf(card: Card, alat: number | undefined): Mat3 {
  const stated = decimalOf(card.option.match(/^alat\s*=\s*(\S+)/)?.[1] ?? '');
  const unit = unitOf(card, card.option || (alat ? 'alat' : 'bohr'), stated ? stated * ANGSTROM_PER_BOHR : alat);
  const rows = rowsOf(card, 3);
  return triple((i) => scale(vectorOn(rows[i] as Line, 'a cell vector'), unit));
}

/** The flags of if_pos, if the row has any from the word with index `from` on. */
export function fixedOn(row: Line, from: number): Pick<FileSite, 'fixed'> {
  const flags = row.words.slice(from);
  if (flags.length === 0) return {};
  if (!/^[01] [01] [01]$/.test(flags.join(' ')))
    throw expected(row, 'nothing after the position but three flags, 0 or 1');
  return flags.includes('0') ? { fixed: triple((i) => flags[i] === '0') } : {};
}

export interface PwAtom extends Pick<FileSite, 'position' | 'fixed'> {
  row: Line;
}

export function atomsOf(card: Card, count: number, lattice: Mat3, alat: number): PwAtom[] {
  const unit = card.option === 'crystal' ? undefined : unitOf(card, card.option || 'alat', alat);
  const toFractional = inverse(lattice);
  return rowsOf(card, count).map((row, i) => {
    const given: Vec3 = vectorOn(row, `the position of atom ${i + 1} of ${count}`, 1, evaluate);
    return { row, position: unit ? apply(scale(given, unit), toFractional) : given, ...fixedOn(row, 4) };
  });
}

/** A label starts with its element, but Fe, Feu and F1 start alike. pw.x goes by the pseudopotential. */
export function speciesOfLabel(label: string, pseudopotential: string, line: number): Species & { label?: string } {
  const fromLabel = [speciesOf(label.slice(0, 2)), speciesOf(label.slice(0, 1))].filter((each) => each !== undefined);
  const fromFile = speciesOf(pseudopotential.match(/(?:^|\/)([a-z]{1,2})[._\d-][^/]*$/i)?.[1] ?? '');
  const species =
    fromFile && fromLabel.length > 0
      ? fromLabel.find((each) => each.element === fromFile.element)
      : (fromLabel[0] ?? fromFile);
  if (species) return { ...species, ...(label.toLowerCase() !== species.element.toLowerCase() && { label }) };
  throw new Rejection(
    fromFile
      ? `The species "${label}" on line ${line} has the pseudopotential ${pseudopotential}, of another element. Correct one of them.`
      : `"${label}" on line ${line} is not a chemical element. Check its spelling.`,
  );
}
