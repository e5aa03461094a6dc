import { ELEMENTS } from '#lib/crystal/elements.ts';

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
