import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { findMentions, type Mention } from './phases.ts';
import type { Substances } from './substances.ts';
import { areListed, between, FILLER, is, outwards, senseOf, type Term } from './terms.ts';
import type { Options, RecipeEntry } from './vocabulary.ts';

/** The materials that each term stands for. Terms that mean the same material share one object. */
export type Mentions = Map<Term, MaterialRequest[]>;

/** Joins "silicon (Si)", and refuses "H in Pd", "Cu-Zn" and "fcc Cu and Fe". */
function checkNeighbours(terms: Term[], mentions: Mention[], substances: Substances): Mention[] {
  const kept: Mention[] = [];
  for (const mention of mentions) {
    const last = kept.at(-1);
    const around = ([-1, 1] as const).map((side) => outwards(terms, mention.term, side)[0]?.text).join(' ');
    if (/^(an?|one|single) atom$/i.test(around)) {
      throw new Rejection(
        `Solido builds no lone atoms from words. For an atom of ${mention.formula}, attach it in a box.`,
      );
    }
    // "Pt + O" is as likely one system as two.
    const gap = (last ? between(terms, last.term, mention.term) : []).filter(({ text }) => text !== '+');
    if (last && !gap.some((term) => is(term, 'and', 'comma', 'versus', 'stop', 'next', 'property'))) {
      if (last.formula !== mention.formula || mention.phases.length > 1) {
        throw new Rejection(
          `Are "${last.term.text}" and "${mention.term.text}" two materials or one? Join two with "and"; ` +
            'give one by its formula, or attach its structure; for an adsorbate, name the facet, as in "H on Si(111)".',
        );
      }
      for (const words of last.phases) words.push(...(mention.phases[0] ?? []));
      mention.term.senses = [FILLER];
      continue;
    }
    // A Greek letter is part of one name, and says nothing of the next material.
    const prefix = last && outwards(terms, last.term, -1)[0];
    const shared =
      last && is(prefix, 'phase') && !/^[α-ω]$/.test(prefix?.text ?? '') ? last.phases.at(-1)?.[0] : undefined;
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
      // On a prototype, elements take their sites in the order written, which the library's spelling may not keep.
      const isOwnOrder =
        phase &&
        /^([A-Z][a-z]?\d*){2,}$/.test(term.text) &&
        /[a-z\d]/.test(term.text) &&
        substances.entriesOf(formula, phase).length === 0;
      return [phase ? { formula: isOwnOrder ? term.text : formula, phase } : { formula }];
    });
    found.set(term, materials);
  }

  return found;
}

/**
 * Gives each lattice constant to the material that it follows, or else to the one that it precedes.
 * A material with several values of one becomes a material for each.
 */
export function bindLattices(
  terms: Term[],
  mentions: Mentions,
  unmentioned: MaterialRequest[],
  asked: RecipeEntry[],
): void {
  const series = new Map<MaterialRequest, Options[]>();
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
    if (setting.choices.length === 1) continue;
    const scanner = asked.find(
      ({ words }) => words.start && !words.start.given && !words.properties.some(({ leads }) => leads),
    );
    if (scanner) {
      throw new Rejection(`The ${scanner.words.offers} cannot take "${term.text}". Give a range in %, or none.`);
    }
    if (series.has(material)) {
      throw new Rejection(
        `Which values go with "${term.text}"? Name the material once for each cell, or list one axis.`,
      );
    }
    series.set(material, setting.choices);
  }
  for (const [material, choices] of series) {
    const copies = choices.map((lengths) => ({ ...material, lattice: { ...material.lattice, ...lengths } }));
    for (const list of [...mentions.values(), unmentioned]) {
      if (list.includes(material)) list.splice(list.indexOf(material), 1, ...copies);
    }
  }
}
