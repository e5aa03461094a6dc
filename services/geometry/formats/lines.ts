import type { Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { decimalOf } from './numbers.ts';

export interface Line {
  number: number;
  words: string[];
}

/** The words before any comment. */
export const wordsOf = (text: string): string[] => text.replace(/[!#].*/, '').match(/\S+/g) ?? [];

export function expected({ number, words }: Line, what: string): Rejection {
  const found = words.length > 0 ? `reads "${words.join(' ').slice(0, 80)}"` : 'is empty';
  return new Rejection(`Line ${number} should hold ${what}, but ${found}. Correct that line.`);
}

export const endsEarly = (lastLine: number, what: string): Rejection =>
  new Rejection(`It ends at line ${lastLine}, before ${what}, so it looks truncated. Copy it again.`);

/** The three numbers that start at the word with index `from`. */
export function vectorOn(line: Line, what: string, from = 0, numberOf = decimalOf): Vec3 {
  const [x, y, z] = line.words.slice(from, from + 3).map((word) => numberOf(word));
  if (x === undefined || y === undefined || z === undefined) throw expected(line, `three numbers, ${what}`);
  return [x, y, z];
}
