import { Rejection } from '#lib/errors.ts';
import type { Substances } from './substances.ts';
import { areListed, beside, between, is, isSlight, outwards, senseOf, sensesOf, type Term } from './terms.ts';

/** A formula or name in the request, with the words for its phase. */
export interface Mention {
  term: Term;
  formula: string;
  /** One list of words for each phase that is asked for: "rutile and anatase TiO2" has two. */
  phases: string[][];
}

const coversList = ({ text }: Term) => /^(all|both|each)$/i.test(text);
const phaseWord = (term: Term) => senseOf(term, 'phase')?.phase ?? '';
/** Words that may stand inside the name of a material: "bcc ferromagnetic iron", "the rutile phase of TiO2". */
const isInside = (term: Term) => (isSlight(term) && !is(term, 'open')) || is(term, 'setting', 'file');

/** Finds each mention of a substance, and gives every word for a phase to one of them. */
export function findMentions(terms: Term[], substances: Substances): Mention[] {
  const mentions = new Map<Term, Mention>();
  const mention = (term: Term, formula: string, phase?: string) => {
    const formulas = new Set(sensesOf(term, 'substance').map((sense) => sense.formula));
    if (formulas.size > 1) throw new Rejection(`"${term.text}" could be ${[...formulas].join(' or ')}. Which is it?`);
    mentions.set(term, { term, formula, phases: [phase ? [phase] : []] });
  };
  for (const term of terms) {
    const substance = senseOf(term, 'substance');
    if (substance && !is(term, 'phase')) mention(term, substance.formula, substance.phase);
  }

  // A phase describes the material that it precedes, directly or through a list of phases.
  const owners = new Map<Term, { owner: Mention; words: string[] }>();
  const describe = (term: Term, owner: Mention, words = owner.phases[0] ?? []) => {
    if (!owner.phases.includes(words)) owner.phases.push(words);
    words.push(phaseWord(term));
    owners.set(term, { owner, words });
  };
  const phases = terms.filter((term) => is(term, 'phase'));
  const canList = (term: Term, { formula }: Mention) =>
    !is(term, 'substance') || substances.entriesOf(formula, phaseWord(term)).length > 0;
  const follows = (term: Term) => {
    const before = outwards(terms, term, -1);
    const skipsComma = before.slice(0, 3).some(coversList);
    const previous = before.find(
      (other) => !isInside(other) && !is(other, 'open') && !coversList(other) && !(skipsComma && is(other, 'comma')),
    );
    return previous && (mentions.get(previous) ?? owners.get(previous)?.owner) ? previous : undefined;
  };
  for (const term of phases.toReversed()) {
    const [next, ...rest] = outwards(terms, term, 1).filter((other) => !isInside(other));
    const direct = next && (mentions.get(next) ?? owners.get(next)?.owner);
    const item = rest.find((other) => !is(other, 'and', 'comma'));
    const listed = item && areListed(terms, term, item) ? owners.get(item)?.owner : undefined;
    if (next && direct) describe(term, direct, owners.get(next)?.words);
    else if (listed && canList(term, listed) && !follows(term)) describe(term, listed, []);
  }
  for (const { phases: lists } of mentions.values()) lists.reverse();

  // Otherwise it describes the one that it follows, or is a mineral that needs no formula.
  for (const term of phases.filter((phase) => !owners.has(phase))) {
    const previous = follows(term);
    const owner = previous && (mentions.get(previous) ?? owners.get(previous)?.owner);
    const earlier = outwards(terms, term, -1).find((other) => is(other, 'phase', 'substance'));
    const listed = earlier && areListed(terms, earlier, term) ? owners.get(earlier)?.owner : undefined;
    const mineral = senseOf(term, 'substance');
    const all = [...mentions.values()];
    if (previous && owner) {
      describe(term, owner, owners.get(previous)?.words);
      if (!between(terms, previous, term).some((other) => is(other, 'in') || coversList(other))) continue;
      // "Si and Ge in the diamond structure".
      for (let last = owner, other = listedBefore(terms, all, last); other?.phases[0]?.length === 0; ) {
        other.phases[0].push(phaseWord(term));
        last = other;
        other = listedBefore(terms, all, last);
      }
    } else if (listed && listed.term.start < (earlier?.start ?? 0) && canList(term, listed)) describe(term, listed, []);
    else if (mineral && !(all[0] && isOnlyFormula(all) && describesOnly(terms, term, all[0], substances))) {
      mention(term, mineral.formula, mineral.phase);
    } else if (all[0] && isOnlyFormula(all)) describe(term, all[0]);
    else throw new Rejection(`Which material is "${term.text}"? Put the phase beside its formula, as in "bcc Fe".`);
  }
  for (const term of owners.keys()) term.senses = [{ kind: 'phase', phase: phaseWord(term) }];
  return [...mentions.values()].sort((a, b) => a.term.start - b.term.start);
}

const isOnlyFormula = (mentions: Mention[]) => new Set(mentions.map(({ formula }) => formula)).size === 1;

/** "Band gap of Si, diamond structure": the mineral's name is the structure of the one material there is. */
function describesOnly(terms: Term[], term: Term, { formula, phases }: Mention, substances: Substances): boolean {
  const namesStructure = /^(structure|phase|lattice|type|form|polymorph)/i.test(
    outwards(terms, term, 1)[0]?.text ?? '',
  );
  return (
    namesStructure ||
    (senseOf(term, 'substance')?.formula === formula &&
      phases[0]?.length === 0 &&
      !is(beside(terms, term, -1), 'and', 'versus') &&
      substances.entriesOf(formula, phaseWord(term)).length > 0)
  );
}

function listedBefore(terms: Term[], mentions: Mention[], { term }: Mention): Mention | undefined {
  return mentions.find((other) => other.term.start < term.start && areListed(terms, other.term, term));
}
