import { isDeepStrictEqual } from 'node:util';
import { Rejection } from '#lib/errors.ts';
import type { Lexicon } from './lexicon.ts';
import type { Mentions } from './materials.ts';
import { between, is, isEnd, isJoiner, isSlight, outwards, type Sense, senseOf, type Term } from './terms.ts';
import type { RecipeEntry } from './vocabulary.ts';

/** The recipe whose setting this is, if that recipe builds structures. */
export function builderOf(term: Term | undefined): RecipeEntry | undefined {
  const target = senseOf(term, 'setting')?.target;
  return typeof target === 'object' && target.words.builds ? target : undefined;
}

const asksToBuild = (term: Term) => Boolean(builderOf(term) && senseOf(term, 'setting')?.implies);
const clings = (term: Term) => Boolean(senseOf(term, 'setting')?.clings);

const VERB =
  /^(add|adsorb|apply|build|cleave|compress|construct|create|cut|dope|expand|generate|introduce|make|place|put|remove|repeat|replace|strain|stretch|substitute)\b/i;

/** Whether it begins an instruction of its own. */
export const instructs = ({ text }: Term): boolean => VERB.test(text);

/** Gives a term to the material that a form holds. In "substitute one Si with P" alone, that is silicon. */
export function restoreMaterials(terms: Term[], hasAttachments: boolean): void {
  for (const term of terms.filter(builderOf)) {
    const { host, formula: named } = senseOf(term, 'setting') ?? {};
    const isAlone = !hasAttachments && !terms.some((one) => is(one, 'substance', 'material', 'file'));
    const formula = named ?? (isAlone ? host : undefined);
    if (!formula) continue;
    const senses = [{ kind: 'substance', formula } as const];
    terms.splice(terms.indexOf(term) + 1, 0, { text: formula, start: term.end, end: term.end, senses });
  }
}

/** Where no recipe of the request relaxes by itself, "relaxed" asks for a step that does. */
export function settleRelaxed(terms: Term[], asked: RecipeEntry[], lexicon: Lexicon<Sense>): void {
  if (asked.length === 0 || asked.some(({ words }) => words.start)) return;
  for (const term of terms) {
    if (senseOf(term, 'setting')?.choices[0]?.start === 'relaxed') term.senses = lexicon.meaningsOf('relaxation');
  }
}

/** "Build" asks for a structure in "build ethanol", but not in "build the band structure". */
export function settleObjects(terms: Term[]): void {
  for (const term of terms.filter((one) => senseOf(one, 'property')?.property.isFallback)) {
    const object = outwards(terms, term, 1).find(
      (other) => is(other, 'property', 'substance', 'material', 'file', 'next') || asksToBuild(other),
    );
    const isAlone = !terms.some((other) => other !== term && is(other, 'property'));
    if (isAlone || (object && !is(object, 'property', 'next'))) continue;
    term.senses = [{ kind: 'filler' }];
  }
}

/** A molecule, a phase or a database entry that is only named is asked for as a structure. */
export function restoreFallback(terms: Term[], recipes: RecipeEntry[]): void {
  const isNamed = terms.some((term) => is(term, 'material', 'source', 'phase') || /structures?$/i.test(term.text));
  for (const recipe of isNamed ? recipes : []) {
    const property = recipe.words.properties.find(({ isFallback }) => isFallback);
    if (property) terms.unshift({ text: '', start: 0, end: 0, senses: [{ kind: 'property', recipe, property }] });
  }
}

/** "Pristine and doped Si" is two structures, of which the words for building would make only one. */
export function refusePlainBesideBuilt(terms: Term[]): void {
  const built = terms.find(asksToBuild);
  const plain = terms.find(
    ({ text }, at) =>
      /^(pristine|pure|undoped|unstrained|clean|perfect|ideal|bulk|stoichiometric|intrinsic)$/i.test(text) &&
      [terms[at + 1], ...(is(terms[at + 1], 'substance', 'phase') ? [] : terms.slice(Math.max(at - 2, 0), at))].some(
        (other) => other && is(other, 'and', 'versus'),
      ),
  );
  if (!built || !plain) return;
  throw new Rejection(`For both "${plain.text}" and "${built.text}", name the material twice: "Si and P-doped Si".`);
}

/**
 * The mentions that a word for building is said of. Before a material it runs on through the list, until one that has
 * such words of its own; after one, it runs back likewise. Miller indices hold only for the material that they touch.
 */
export function builtOn(terms: Term[], mentions: Mentions, setting: Term): Term[] {
  const heads = terms.filter((term) => mentions.has(term));
  const at = terms.indexOf(setting);
  const previous = heads.findLast((head) => terms.indexOf(head) < at);
  const next = heads.find((head) => terms.indexOf(head) > at);
  const gapTo = (head: Term) => between(terms, head, setting);
  const isNear = (head: Term | undefined) => head && !gapTo(head).some(isEnd);
  const touches = (head: Term | undefined) => head && isNear(head) && !gapTo(head).some(isJoiner);
  const looksAhead = !touches(previous) && (touches(next) || (!isNear(previous) && (isNear(next) || !previous)));
  const anchor = looksAhead ? next : previous;
  if (!anchor) return [];
  if (clings(setting) && !looksAhead && gapTo(anchor).length === 0) return [anchor];

  const list = [anchor];
  const isRemote = !isNear(anchor);
  const others = looksAhead ? heads.slice(heads.indexOf(anchor) + 1) : heads.slice(0, heads.indexOf(anchor)).reverse();
  for (const head of others) {
    const gap = between(terms, list.at(-1) ?? anchor, head);
    const own = looksAhead ? gap.slice(gap.findLastIndex(isJoiner) + 1) : gap;
    const hasOwn = !isRemote && own.some((term) => asksToBuild(term) && (looksAhead || !clings(term)));
    const isListed = gap.every((term) => isSlight(term) || isJoiner(term) || is(term, 'phase', 'setting', 'source'));
    // "Si and Si strained by 2%" names it twice to have it both ways.
    const isTwin = isDeepStrictEqual(mentions.get(head), mentions.get(anchor)) && !gap.some(clings);
    if (hasOwn || !isListed || (isTwin && !isRemote)) break;
    list.push(head);
  }
  return list;
}

/** Once something is built from a material, its bare name could mean either structure. */
export function refuseBareAfterBuilt(terms: Term[], mentions: Mentions): void {
  const settings = terms.filter(asksToBuild);
  const heads = terms.filter((term) => mentions.has(term));
  const settingOf = (head: Term) => settings.find((setting) => builtOn(terms, mentions, setting).includes(head));
  for (const [at, head] of heads.entries()) {
    const isSame = (other: Term) => mentions.get(other)?.some((material) => mentions.get(head)?.includes(material));
    const [built] = heads.slice(0, at).flatMap((other) => (isSame(other) && settingOf(other)) || []);
    if (!built || settingOf(head)) continue;
    throw new Rejection(
      `Is the later "${head.text}" the one with "${built.text}"? If so write "it"; if not, ask for it separately.`,
    );
  }
}
