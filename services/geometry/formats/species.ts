import { ELEMENTS } from '#lib/crystal/elements.ts';
import { Rejection } from '#lib/errors.ts';

export interface Species {
  element: string;
  isotope?: string;
}

export const capitalised = (letters: string): string =>
  letters.charAt(0).toUpperCase() + letters.slice(1).toLowerCase();

/** The element of a symbol in any letter case, with whatever follows the letters: FE, O2-, Fe_pv/a1b2, H1.25, D. */
export function speciesOf(text: string): Species | undefined {
  const symbol = capitalised(text.match(/^[a-z]*/i)?.[0] ?? '');
  if (symbol === 'D' || symbol === 'T') return { element: 'H', isotope: symbol };
  return ELEMENTS.has(symbol) ? { element: symbol } : undefined;
}

/** `place` completes the sentence: "on line 3", "in sites[2]". */
export function requireSpecies(text: string, place: string): Species {
  const species = speciesOf(text);
  if (!species) throw new Rejection(`"${text.slice(0, 40)}" ${place} is not a chemical element. Check its spelling.`);
  return species;
}
