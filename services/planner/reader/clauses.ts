import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { builderOf, instructs } from './building.ts';
import type { Mentions } from './materials.ts';
import { beside, between, is, outwards, senseOf, type Term } from './terms.ts';

/** Properties and the materials that they are asked of: every property of every material. */
export interface Clause {
  /** Its properties and mentions of materials, in order. */
  heads: Term[];
  properties: Term[];
  materials: MaterialRequest[];
}

/** Whether the property is asked of a pronoun: "its band gap", "relax it", "is it metallic". */
function refersBack(terms: Term[], term: Term): boolean {
  return is(beside(terms, term, -1), 'pronoun') || is(beside(terms, term, 1), 'pronoun');
}

function split(terms: Term[], mentions: Mentions): Term[][] {
  const heads = terms.filter((term) => mentions.has(term) || is(term, 'property'));
  const groups: Term[][] = [];
  for (const [at, head] of heads.entries()) {
    const [group, last, next] = [groups.at(-1), heads[at - 1], heads[at + 1]];
    if (!group || !last || between(terms, last, head).some((term) => is(term, 'stop', 'next'))) {
      groups.push([head]);
      continue;
    }
    const isMaterial = mentions.has(head);
    const isComplete = group.some((term) => mentions.has(term)) && group.some((term) => !mentions.has(term));
    const gap = next && mentions.has(next) !== isMaterial ? between(terms, head, next) : undefined;
    // The last item of a list may begin the next clause: "band gap of Si and Cu bulk modulus".
    const pairsWithNext = isMaterial
      ? gap?.length === 0
      : gap?.some((term) => is(term, 'of')) && !gap.some((term) => is(term, 'and', 'comma', 'stop', 'next'));
    const isJoined = between(terms, last, head).some((term) => is(term, 'and', 'comma', 'versus'));
    const leavesPronoun =
      groups.length > 1 && !mentions.has(last) && refersBack(terms, last) && !isMaterial && pairsWithNext;
    const turns = mentions.has(last) !== isMaterial;
    if (isJoined && ((isComplete && (turns || pairsWithNext)) || leavesPronoun)) groups.push([head]);
    else group.push(head);
  }
  return groups;
}

function same(a: MaterialRequest[], b: MaterialRequest[]): boolean {
  return a.length === b.length && a.every((material) => b.includes(material));
}

/** The materials of a clause that names none. */
function impliedMaterials(terms: Term[], clause: Clause, clauses: Clause[]): MaterialRequest[] {
  const at = clauses.indexOf(clause);
  const named = (others: Clause[]) => others.filter(({ materials }) => materials.length > 0);
  const earlier = named(clauses.slice(0, at));
  const [last, head] = [earlier.at(-1), clause.heads[0]];
  if (!last || !head) return named(clauses.slice(at))[0]?.materials ?? [];
  const sentence = outwards(terms, head, -1);
  const widest = earlier.find(({ materials }) => earlier.every((e) => e.materials.every((m) => materials.includes(m))));
  const continues = sentence.some((term) => last.heads.includes(term));
  const pronoun = [...sentence, ...outwards(terms, head, 1)].find((term) => is(term, 'pronoun'));
  if (pronoun && /both|all|each/i.test(pronoun.text) && (last.materials.length === 1 || !continues)) {
    return [...new Set(earlier.flatMap(({ materials }) => materials))];
  }
  if (continues || earlier.every(({ materials }) => same(materials, last.materials))) return last.materials;
  if (widest) return widest.materials;
  const recipe = senseOf(head, 'property')?.recipe;
  const repeated = earlier.filter(({ properties }) =>
    properties.some((p) => senseOf(p, 'property')?.recipe === recipe),
  );
  if (repeated.length > 0 && !pronoun) return repeated.flatMap(({ materials }) => materials);
  if (pronoun || sentence.some((term) => is(term, 'next'))) return last.materials;
  throw new Rejection(`Which material is "${head.text}" asked of? Name it there.`);
}

/** Groups properties with materials. A clause that lacks either takes them from its neighbours. */
export function findClauses(terms: Term[], mentions: Mentions, unmentioned: MaterialRequest[]): Clause[] {
  const clauses = split(terms, mentions).map((heads) => ({
    heads,
    properties: heads.filter((head) => !mentions.has(head)),
    materials: [...new Set([...heads.flatMap((head) => mentions.get(head) ?? []), ...unmentioned])],
  }));
  for (const clause of clauses) {
    if (clause.materials.length === 0) clause.materials = impliedMaterials(terms, clause, clauses);
  }
  // "Band gap and DOS of Si. And for Ge?" repeats all that was asked of the material before.
  const asking = clauses.filter(({ properties }) => properties.length > 0);
  for (const [at, clause] of clauses.entries()) {
    const idle = clause.materials.filter((material) => !asking.some(({ materials }) => materials.includes(material)));
    const model = asking.findLast((other) => clauses.indexOf(other) < at) ?? asking[0];
    // A sentence that builds something is a request in itself.
    const sentence = clause.heads.flatMap((head) => [...outwards(terms, head, -1), ...outwards(terms, head, 1)]);
    const isOwn = sentence.some(builderOf) && !sentence.some((term) => is(term, 'property'));
    if (isOwn && (sentence.some(instructs) || !model || clauses.indexOf(model) > at)) continue;
    const copied = asking.filter(({ materials }) => model && same(materials, model.materials));
    for (const other of copied) other.materials = [...other.materials, ...idle];
  }
  return clauses;
}

/** Refuses a comparison of phases in which some formula has only one. */
export function refuseLonePhases(clauses: Clause[]): void {
  for (const { properties, materials } of clauses) {
    const term = properties.find((one) => senseOf(one, 'property')?.property.comparesPhases);
    const formulas = new Set(materials.flatMap(({ formula }) => formula ?? []));
    const isLone = (formula: string) => materials.filter((one) => (one.formula ?? formula) === formula).length < 2;
    if (!term || (materials.length > 1 && ![...formulas].some(isLone))) continue;
    throw new Rejection(
      `For "${term.text}", Solido compares the energies of phases of one formula, and searches for none. ` +
        'Which phases? Name them, as in "bcc and fcc Fe".',
    );
  }
}
