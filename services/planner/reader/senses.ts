import { Rejection } from '#lib/errors.ts';
import { builderOf } from './building.ts';
import type { Lexicon } from './lexicon.ts';
import { beside, FILLER, is, isSlight, outwards, type Sense, senseOf, sensesOf, type Term } from './terms.ts';

/** Decides whether "In", "As", "Be", "At", "I" or "U" is an element. */
export function settleSymbols(terms: Term[]): void {
  for (const term of terms) {
    const substance = senseOf(term, 'substance');
    if (!substance || substance.phase || term.senses.every(({ kind }) => kind === 'substance' || kind === 'phase')) {
      continue;
    }
    const [before, after] = [outwards(terms, term, -1)[0], outwards(terms, term, 1)[0]];
    const previous = beside(terms, term, -1);
    const isListed = is(previous, 'and', 'comma') && previous && is(beside(terms, previous, -1), 'substance');
    const isObject =
      builderOf(before) ||
      (builderOf(after) && senseOf(after, 'setting')?.clings) ||
      is(before, 'of', 'phase', 'property', 'whether') ||
      before?.text.toLowerCase() === 'bulk';
    const opensList = is(after, 'and', 'comma', 'versus') && !is(previous, 'not', 'in') && !is(before, 'in');
    // "As band structure", but neither "At what cutoff" nor "I relax Si".
    const isOwner = term.text.length > 1 && is(after, 'property') && !/^(what|which|how)\b/i.test(after?.text ?? '');
    const isLast = term.text.length > 1 && (!after || is(after, 'open') || after.text === ':');
    if (isOwner && !before && terms.some((other) => other !== term && is(other, 'substance'))) {
      throw new Rejection(`Is "${term.text}" the element? Write its name, or begin the sentence another way.`);
    }
    const isElement =
      (isObject || isListed || opensList || isOwner || isLast) && !is(after, 'amount', 'unit', 'substance');
    term.senses = isElement ? [substance] : term.senses.filter((sense) => sense !== substance);
  }
}

/** "Is iron magnetic?" asks for a property; "magnetic iron" and "iron is magnetic" do not. */
export function settlePredicates(terms: Term[]): void {
  for (const term of terms) {
    const predicate = senseOf(term, 'predicate');
    if (!predicate) continue;
    const before = outwards(terms, term, -1);
    const subject = before.findIndex((other) => is(other, 'substance', 'material', 'pronoun', 'file'));
    const opener = before.slice(subject).find((other) => is(other, 'whether', 'property', 'of'));
    const describesNext = is(outwards(terms, term, 1)[0], 'substance', 'phase');
    const isAsked = subject >= 0 && is(opener, 'whether') && !describesNext;
    const others = term.senses.filter(({ kind }) => kind !== 'predicate');
    const previous = beside(terms, term, -1);
    const continuesQuestion = previous && is(previous, 'and', 'comma') && beside(terms, previous, -1);
    const isAlternative = continuesQuestion && senseOf(continuesQuestion, 'property')?.property === predicate.property;
    const asks = isAsked || others.length === 0 || (isAlternative && !describesNext);
    term.senses = asks ? [{ ...predicate, kind: 'property' }] : others;
  }
}

function oppositeOf(term: Term | undefined, lexicon: Lexicon<Sense>): Sense[] | undefined {
  const [phrase] = (term?.senses ?? []).flatMap((sense) => {
    const opposite = sense.kind === 'property' ? sense.property.opposite : 'opposite' in sense && sense.opposite;
    return opposite ? [opposite] : [];
  });
  return phrase === undefined ? undefined : lexicon.meaningsOf(phrase);
}

/** Replaces what is negated by its opposite. A negation that has none is refused. */
export function settleNegations(terms: Term[], lexicon: Lexicon<Sense>): void {
  for (const negation of terms.filter((term) => is(term, 'not', 'off', 'with and without'))) {
    let target = beside(terms, negation, is(negation, 'off') ? -1 : 1);
    let opposite = oppositeOf(target, lexicon);
    const [on, off] = [senseOf(target, 'setting'), opposite?.find((sense) => sense.kind === 'setting')];
    if (target && on && off && is(negation, 'with and without')) {
      target.senses = [
        { ...on, meaning: `${on.meaning}, and ${off.meaning}`, choices: [...on.choices, ...off.choices] },
      ];
      target.text = `${negation.text} ${target.text}`;
    } else if (!target || !opposite || is(negation, 'with and without')) {
      const words = is(negation, 'off') ? [target?.text, negation.text] : [negation.text, target?.text];
      throw new Rejection(`Solido cannot honour "${words.join(' ').trim()}". Say what to do instead, or leave it out.`);
    } else {
      // The negation runs on through "without U or dispersion".
      while (target && opposite) {
        target.senses = opposite;
        target.text = is(negation, 'off') ? `${target.text} ${negation.text}` : `${negation.text} ${target.text}`;
        const link: Term | undefined = beside(terms, target, 1);
        target = link && is(link, 'and') && is(negation, 'not') ? outwards(terms, link, 1)[0] : undefined;
        opposite = oppositeOf(target, lexicon);
        if (target && opposite && !/or$/i.test(link?.text ?? '') && !is(target, 'property')) {
          throw new Rejection(
            `Does "${negation.text}" also hold for "${target.text}"? Say "with" or "without" before it.`,
          );
        }
        if (!/or$/i.test(link?.text ?? '')) break;
      }
    }
    negation.senses = [FILLER];
  }
}

/** A potential named beside a pre-relaxation does only that, and pw.x does the rest. */
export function settlePreRelaxation(terms: Term[]): void {
  const sets = (term: Term, key: string, value: unknown) => senseOf(term, 'setting')?.choices[0]?.[key] === value;
  for (const term of terms.filter((candidate) => sets(candidate, 'preRelax', true))) {
    for (const direction of [-1, 1] as const) {
      for (const other of outwards(terms, term, direction)) {
        if (is(other, 'next', 'property')) break;
        if (isSlight(other) || !sets(other, 'engine', 'mlip')) continue;
        other.senses = sensesOf(other, 'setting').map((setting) => ({
          ...setting,
          meaning: `${setting.meaning}, to pre-relax for pw.x`,
          choices: setting.choices.map((choice) => ({ ...choice, engine: 'dft', preRelax: true })),
        }));
      }
    }
  }
}

/** "Relax it with MACE, then with DFT" leaves the second "relax" unsaid. This puts it in. */
export function restoreEllipsis(terms: Term[]): void {
  const engineOf = (term: Term | undefined) => senseOf(term, 'setting')?.choices[0]?.engine;
  for (const link of terms.filter((term) => is(term, 'next'))) {
    const [before, after] = [outwards(terms, link, -1), outwards(terms, link, 1)];
    const property = before.find((term) => is(term, 'property'));
    const rest = after.filter((term) => !isSlight(term) && !is(term, 'pronoun'));
    const isBare = rest.length > 0 && rest.every((term) => is(term, 'setting'));
    if (property && isBare && before.some((term) => engineOf(term) === 'mlip')) {
      terms.splice(terms.indexOf(link) + 1, 0, { ...property, start: link.end, end: link.end });
    }
  }
}
