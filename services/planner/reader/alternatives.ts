import { isDeepStrictEqual } from 'node:util';
import { Rejection } from '#lib/errors.ts';
import { builderOf } from './building.ts';
import { beside, between, FILLER, is, outwards, senseOf, sensesOf, type Term } from './terms.ts';
import type { Options } from './vocabulary.ts';

const firstChoice = (term: Term | undefined): Options => senseOf(term, 'setting')?.choices[0] ?? {};

/** In "compare PBE with the MLIP", "with" joins two alternatives. */
export function settleComparisons(terms: Term[]): void {
  const isTheory = (term: Term | undefined) => firstChoice(term).engine || firstChoice(term).functional;
  for (const term of terms.filter(isTheory)) {
    const other = beside(terms, term, 1);
    if (!other || !isTheory(other) || !outwards(terms, term, -1).some(({ text }) => /^compar/i.test(text))) continue;
    const link = between(terms, term, other).find(({ text }) => /^(with|to)$/i.test(text));
    if (link) link.senses = [{ kind: 'versus' }];
  }
}

/** Where a potential is named, a functional stands for pw.x, unless the two are one phrase: "a PBE-trained MLIP". */
export function settleFunctionals(terms: Term[]): void {
  const potentials = terms.filter((term) => firstChoice(term).engine === 'mlip');
  if (potentials.length === 0) return;
  for (const term of terms.filter((candidate) => firstChoice(candidate).functional)) {
    const isApart = (other: Term) =>
      between(terms, term, other).some((link) => is(link, 'and', 'comma', 'versus', 'stop', 'next'));
    if (!potentials.every(isApart)) continue;
    term.senses = sensesOf(term, 'setting').map((setting) => ({
      ...setting,
      meaning: `${setting.meaning} in pw.x`,
      choices: setting.choices.map((choice) => ({ ...choice, engine: 'dft' })),
    }));
  }
}

/** Beside "DFT+U" or "DFT-D3", plain "DFT" lacks the correction, which the defaults would otherwise add. */
function contrasted(choice: Options, all: Options[]): Options {
  if (choice.engine === 'mlip') return choice;
  const lacksDispersion = choice.engine && !choice.functional && all.some((one) => one.dispersion && !one.functional);
  return {
    ...(all.some(({ hubbard }) => hubbard) && { hubbard: false }),
    ...(lacksDispersion ? { dispersion: 'none' } : {}),
    ...choice,
  };
}

/** A potential stands in for each functional that it is compared with, and so has the same dispersion. */
function standingIn(choices: Options[]): Options[] {
  const levels = choices
    .filter(({ engine, functional }) => functional === 'PBE' && engine !== 'mlip')
    .map(({ functional, dispersion }) => (dispersion ? { functional, dispersion } : { functional }));
  const all = choices.flatMap((choice): Options[] => {
    const { functional: _, dispersion: __, ...potential } = choice;
    return choice.engine === 'mlip' && levels.length > 0
      ? levels.map((level) => ({ ...potential, ...level }))
      : [choice];
  });
  return all.filter((choice, at) => all.findIndex((other) => isDeepStrictEqual(other, choice)) === at);
}

function areAlternatives(term: Term, other: Term): boolean {
  const [a, b] = [firstChoice(term), firstChoice(other)];
  if (isDeepStrictEqual(a, b)) {
    if (!a.functional || term.text.toLowerCase() !== other.text.toLowerCase()) return false;
    throw new Rejection(`"${term.text}" is named twice. Ask for each calculation in a sentence of its own.`);
  }
  if (builderOf(term)) return isDeepStrictEqual(Object.keys(a), Object.keys(b));
  if (a.spin && b.spin) return a.spin === 'none' || b.spin === 'none';
  // "DFT+U" names a whole method, where "U" names a part of one.
  const isWhole = (one: Term) => /^(dft|gga|pbe)\b/i.test(one.text);
  const isCorrected = [a, b].some(({ hubbard, dispersion }) => hubbard || dispersion);
  return (
    Object.keys(a).some((key) => key in b) ||
    (isCorrected && isWhole(term) && /^dft\b/i.test(other.text) && !a.functional) ||
    (Boolean(a.hubbard || b.hubbard) && isWhole(term) && isWhole(other))
  );
}

/** Makes alternatives of "PBE and PBE-D3" or "DFT vs MACE": each gets its own steps. */
export function joinAlternatives(terms: Term[]): void {
  for (const term of terms.toReversed()) {
    const link = beside(terms, term, 1);
    const other = link && is(link, 'and', 'versus', 'comma') ? beside(terms, link, 1) : undefined;
    const [first, second] = [senseOf(term, 'setting'), senseOf(other, 'setting')];
    if (!link || !other || !first || !second || first.target !== second.target) continue;
    if ((is(link, 'comma') && second.choices.length === 1) || !areAlternatives(term, other)) continue;
    if (/or$/i.test(link.text)) throw new Rejection(`Which is it to be: "${term.text}" or "${other.text}"?`);
    const meaning = `${first.meaning}, and separately ${second.meaning}`;
    const choices = standingIn([...first.choices, ...second.choices]);
    term.senses = [{ ...first, meaning, choices: choices.map((choice) => contrasted(choice, choices)) }];
    term.text = `${term.text} ${link.text} ${other.text}`;
    link.senses = other.senses = [FILLER];
  }
}
