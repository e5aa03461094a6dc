import { ELEMENTS } from '#lib/crystal/elements.ts';
import { parseFormula, sameComposition } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import type { CatalogueEntry } from '#lib/study/material.ts';
import { OTHER_SPELLINGS, PHASES } from './english.ts';
import type { Lexicon } from './lexicon.ts';
import { quoted, type Sense } from './terms.ts';

const FORMULA_SHAPE = /^(?:[A-Z][a-z]?|[()]|\d|(?<=\d)\.)+$/;

/** The catalogue's names are plain text, in which brackets are not the lexicon's syntax. */
const literal = (name: string) => name.replaceAll('(', ' { ').replaceAll(')', ' } ');
const squeezed = (name: string) => name.toLowerCase().replace(/[\s-]/g, '');

/** What the words for materials mean, given the library's catalogue. */
export class Substances {
  readonly #catalogue: CatalogueEntry[];
  readonly #formulas: string[];

  constructor(catalogue: CatalogueEntry[]) {
    this.#catalogue = catalogue;
    this.#formulas = [...new Set([...catalogue.map(({ formula }) => formula), ...ELEMENTS.keys()])];
  }

  teach(lexicon: Lexicon<Sense>): void {
    const names = new Map<string, Set<string>>();
    const name = (text: string, formula: string) => names.set(text, (names.get(text) ?? new Set()).add(formula));
    for (const element of ELEMENTS.values()) name(element.name, element.symbol);
    for (const [spelling, symbol] of Object.entries(OTHER_SPELLINGS)) name(spelling, symbol);
    for (const [phase, phrases] of Object.entries(PHASES)) lexicon.add(phrases, { kind: 'phase', phase });
    const phases = new Set<string>();
    for (const { formula, phase, phaseAliases, minerals, names: own } of this.#catalogue) {
      for (const text of own) name(text, formula);
      for (const mineral of minerals) lexicon.add(literal(mineral), { kind: 'substance', formula, phase });
      for (const alias of [phase, ...phaseAliases, ...minerals]) phases.add(alias);
    }
    for (const [text, formulas] of names) {
      for (const formula of formulas) lexicon.add(literal(text), { kind: 'substance', formula });
    }
    for (const phase of phases) {
      // A structure type that is named after a substance needs a word to tell it from the substance.
      const phrase = names.has(phase) ? `${literal(phase)} type` : literal(phase);
      // An everyday word, such as "solid", says nothing of the phase.
      if (!lexicon.meaningsOf(phrase).some(({ kind }) => kind === 'filler'))
        lexicon.add(phrase, { kind: 'phase', phase });
    }
  }

  #inAnyCase(word: string): string[] {
    const lower = word.toLowerCase();
    return this.#formulas.filter((formula) => formula.toLowerCase() === lower);
  }

  /** Whether the word is, letter for letter, an element or a formula of the library. */
  has(word: string): boolean {
    return this.#formulas.includes(word);
  }

  /** The formula that a word stands for, if it is one. */
  formulaOf(word: string): string | undefined {
    if (this.has(word)) return word;
    const readings = word.length > 1 ? this.#inAnyCase(word) : [];
    const symbols = FORMULA_SHAPE.test(word) ? (word.match(/[A-Z][a-z]?/g) ?? []) : [];
    const isFormula = symbols.length > 0 && symbols.every((symbol) => ELEMENTS.has(symbol));
    if (readings.length + Number(isFormula) > 1) {
      const options = quoted(isFormula ? [...readings, word] : readings, 'or');
      throw new Rejection(
        `"${word}" could be ${options}. Write the name, or the formula in its proper letter case, or "the ${word} molecule".`,
      );
    }
    if (readings[0]) return readings[0];
    // Capitals alone are more likely an acronym than a formula with a wrong element.
    if (!isFormula && !(symbols.length > 0 && /[a-z]/.test(word))) return undefined;
    const composition = parseFormula(word);
    if (symbols.length === 1) {
      throw new Rejection(
        `"${word}" could be a molecule, a cluster or a cell. ` +
          `Write "the ${word} molecule", or "${symbols[0]}" for the solid, or attach the structure.`,
      );
    }
    return this.#formulas.find((formula) => sameComposition(parseFormula(formula), composition)) ?? word;
  }

  entriesOf(formula: string | undefined, phase: string): CatalogueEntry[] {
    return this.#catalogue.filter(
      (entry) =>
        entry.formula === formula &&
        [entry.phase, ...entry.phaseAliases, ...entry.minerals].some((alias) => squeezed(alias) === squeezed(phase)),
    );
  }

  /** The one phase that all these words describe: "α-Fe (bcc)". One that the library lacks is passed on as it is. */
  phaseOf(formula: string | undefined, phases: string[]): string | undefined {
    const [first, ...rest] = [...new Set(phases)];
    if (first === undefined) return undefined;
    const [entry, ...others] = this.entriesOf(formula, first).filter((candidate) =>
      rest.every((phase) => this.entriesOf(formula, phase).includes(candidate)),
    );
    if (entry && others.length === 0) return entry.phase;
    if (rest.length === 0) return first;
    // "Cubic BaZrO3 perovskite" is on the prototype that has both names.
    const namesakes = this.#catalogue.filter((other) =>
      [first, ...rest].every((word) => this.entriesOf(other.formula, word).includes(other)),
    );
    const [prototype, ...rivals] = new Set(namesakes.map(({ phase }) => phase));
    if (prototype && rivals.length === 0 && !this.#catalogue.some((other) => other.formula === formula))
      return prototype;
    throw new Rejection(
      `The library has no one phase of ${formula ?? 'this material'} that is ${quoted([first, ...rest])}. Which do you mean?`,
    );
  }
}
