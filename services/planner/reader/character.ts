import { parseFormula } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import type { CatalogueEntry } from '#lib/study/material.ts';
import type { Mentions } from './materials.ts';
import { is, isSlight, outwards, type Term } from './terms.ts';

/** Elements that have a gap in their usual form, or open one in their compounds. */
const GAP_FORMERS = new Set('H He B C N O F Ne Si P S Cl Ar Ge As Se Br Kr Sb Te I Xe'.split(' '));

/**
 * "Metallic copper" says nothing new, but "metallic silicon" and "semiconducting tin" are other phases than the
 * usual ones. Where such a word could be choosing the phase, the phase must be named.
 */
export function refuseCharacterAsPhase(terms: Term[], mentions: Mentions, catalogue: CatalogueEntry[]): void {
  for (const [term, materials] of mentions) {
    const words = ([-1, 1] as const).flatMap((side) => {
      const others = outwards(terms, term, side);
      const end = others.findIndex((other) => !isSlight(other) && !is(other, 'pronoun', 'setting'));
      return end < 0 ? others : others.slice(0, end);
    });
    const word = words.find(({ text }) => /^(metallic|semiconducting|insulating)$/i.test(text));
    const formula = materials.find(({ phase, file }) => !phase && !file)?.formula;
    if (!word || !formula) continue;
    const elements = Object.keys(parseFormula(formula));
    // The elements of a compound do not tell whether it is a metal: TiN is one.
    if (elements.length > 1 && catalogue.filter((entry) => entry.formula === formula).length === 1) continue;
    const mayHaveGap = elements.some((symbol) => GAP_FORMERS.has(symbol));
    if (mayHaveGap !== /^m/i.test(word.text)) continue;
    throw new Rejection(
      `Which phase is "${word.text}" ${formula}? Name it or attach its structure, or leave the word out for the usual phase.`,
    );
  }
}
