import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import type { Substances } from './substances.ts';
import { areListed, beside, between, FILLER, is, isSlight, outwards, senseOf, sensesOf, type Term } from './terms.ts';

/** The materials that each term stands for. Terms that mean the same material share one object. */
export type Mentions = Map<Term, MaterialRequest[]>;

interface Mention {
  term: Term;
  formula: string;
  /** One list of words for each phase that is asked for: "rutile and anatase TiO2" has two. */
  phases: string[][];
}

const phaseWord = (term: Term) => senseOf(term, 'phase')?.phase ?? '';
/** Words that may stand inside the name of a material: "bcc ferromagnetic iron", "the rutile phase of TiO2". */
const isInside = (term: Term) => (isSlight(term) && !is(term, 'open')) || is(term, 'setting', 'file');

function findMentions(terms: Term[], substances: Substances): Mention[] {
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
    const previous = outwards(terms, term, -1).find((other) => !isSlight(other) && !is(other, 'setting', 'file'));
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
      if (!between(terms, previous, term).some((other) => is(other, 'in'))) continue;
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

/** Joins "silicon (Si)", and refuses "H in Pd", "Cu-Zn" and "fcc Cu and Fe". */
function checkNeighbours(terms: Term[], mentions: Mention[], substances: Substances): Mention[] {
  const kept: Mention[] = [];
  for (const mention of mentions) {
    const last = kept.at(-1);
    const gap = last ? between(terms, last.term, mention.term) : [];
    if (last && !gap.some((term) => is(term, 'and', 'comma', 'versus', 'stop', 'next', 'property'))) {
      if (last.formula !== mention.formula || mention.phases.length > 1) {
        throw new Rejection(
          `Are "${last.term.text}" and "${mention.term.text}" two materials or one? Join two with "and"; ` +
            'give one by its formula, or attach its structure.',
        );
      }
      for (const words of last.phases) words.push(...(mention.phases[0] ?? []));
      mention.term.senses = [FILLER];
      continue;
    }
    const shared = last && is(outwards(terms, last.term, -1)[0], 'phase') ? last.phases.at(-1)?.[0] : undefined;
    if (last && shared && mention.phases[0]?.length === 0 && areListed(terms, last.term, mention.term)) {
      if (last.formula !== mention.formula && substances.entriesOf(mention.formula, shared).some((e) => !e.isDefault)) {
        throw new Rejection(`Is ${mention.formula} ${shared} too? Name the phase of each material.`);
      }
    }
    kept.push(mention);
  }
  return kept;
}

/** Finds the materials that the words name. A later "iron" is the "α-Fe" named before, unless listed beside it. */
export function findMaterials(terms: Term[], substances: Substances): Mentions {
  const mentions = checkNeighbours(terms, findMentions(terms, substances), substances);
  const found: Mentions = new Map();
  for (const { term, formula, phases } of mentions) {
    const known = [...new Set([...found.values()].flat())].filter((material) => material.formula === formula);
    const isBeside = [...found].some(
      ([other, materials]) =>
        materials[0]?.formula === formula &&
        !between(terms, other, term).some((gap) => is(gap, 'stop', 'next', 'property')),
    );
    const materials = phases.flatMap((words): MaterialRequest[] => {
      const phase = substances.phaseOf(formula, words);
      const same = known.filter((material) => material.phase === phase);
      if (same.length > 0 && !isBeside) return same;
      if (!phase && known.length > 0 && !isBeside) return known;
      return [phase ? { formula, phase } : { formula }];
    });
    found.set(term, materials);
  }
  for (const term of terms) if (is(term, 'phase') && !found.has(term)) term.senses = [FILLER];
  return found;
}

/** Gives each lattice constant to the material that it follows, or else to the one that it precedes. */
export function bindLattices(terms: Term[], mentions: Mentions, unmentioned: MaterialRequest[]): void {
  const heads = terms.filter((term) => mentions.has(term));
  for (const term of terms) {
    const setting = senseOf(term, 'setting');
    if (setting?.target !== 'lattice') continue;
    const head = heads.findLast(({ start }) => start < term.start) ?? heads[0];
    const [material, ...others] = (head && mentions.get(head)) ?? unmentioned;
    const isBracketed = head && between(terms, head, term).some((other) => is(other, 'open'));
    const rival = heads.find((other) => head && other.start < head.start && areListed(terms, other, head));
    if (!material || others.length > 0 || (rival && !isBracketed)) {
      throw new Rejection(`Which material has "${term.text}"? Put it in brackets after it, as in "Si (a = 5.43 Å)".`);
    }
    const lengths = { ...setting.choices[0] };
    if (Object.keys(lengths).some((axis) => axis in (material.lattice ?? {}))) {
      throw new Rejection(
        `${material.formula ?? material.file} has two values of one lattice constant. Which is right?`,
      );
    }
    material.lattice = { ...material.lattice, ...lengths };
  }
}
