import { isDeepStrictEqual } from 'node:util';
import { defined, Rejection } from '#lib/errors.ts';
import type { MethodRequest } from '#lib/study/method.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import type { Ask, Patch } from './asks.ts';
import { stagesOf } from './chain.ts';
import type { Start } from './method-words.ts';
import { type Parse, REACH } from './scope.ts';
import { beside, between, is, outwards, type Term } from './terms.ts';
import type { Options, RecipeEntry } from './vocabulary.ts';

export interface PlannedStep {
  recipe: string;
  options: Options;
  method: MethodRequest;
  from?: PlannedStep;
}

/** The asks that one step answers. */
interface Group {
  recipe: RecipeEntry;
  asks: Ask[];
}

const patchesOf = ({ asks }: Group, part: Patch['part']) =>
  asks.flatMap(({ patches }) => patches).filter((patch) => patch.part === part);
const gives = ({ recipe }: Group) => recipe.words.properties.some(({ leads }) => leads);
const firstTerm = ({ asks }: Group) => defined(asks[0]).term;

/** Asks of one recipe share a step, unless one is a further action or is asked with a method of its own. */
function group(terms: Term[], asks: Ask[]): Group[] {
  const own = (patches: Patch[]) => patches.filter(({ part, reach }) => part !== 'options' && reach === REACH.direct);
  const groups: Group[] = [];
  for (const ask of asks) {
    const last = groups.findLast(({ recipe }) => recipe === ask.recipe);
    const earlier = own(last?.asks.flatMap(({ patches }) => patches) ?? []);
    const differs = own(ask.patches).some((a) =>
      earlier.some(
        (b) =>
          !ask.patches.some(({ term, reach }) => term === b.term && reach === REACH.direct) &&
          Object.keys(a.values).some((key) => key in b.values) &&
          !isDeepStrictEqual(a.values, b.values),
      ),
    );
    const isLater = last && between(terms, firstTerm(last), ask.term).some((term) => is(term, 'next'));
    const isAction = ask.property.leads && last?.asks.some(({ property }) => property.leads);
    const isAfterAction = last && groups.slice(groups.indexOf(last) + 1).some((other) => other.asks[0]?.property.leads);
    if (!last || differs || (isLater && (isAction || isAfterAction))) groups.push({ recipe: ask.recipe, asks: [ask] });
    else last.asks.push(ask);
  }
  return groups;
}

/** The most direct value for each key. Two that are equally direct must agree. */
function resolve(patches: Patch[], honoured: Set<Term>): Options {
  const winners = new Map<string, Patch>();
  for (const patch of patches.toSorted((a, b) => b.reach - a.reach)) {
    const rivals = Object.entries(patch.values).flatMap(([key, value]) => {
      const winner = winners.get(key);
      return winner && !isDeepStrictEqual(winner.values[key], value) ? [winner] : [];
    });
    const equal = rivals.find(({ reach }) => reach === patch.reach);
    if (equal) throw new Rejection(`"${equal.term.text}" and "${patch.term.text}" contradict each other. Which holds?`);
    // Carried from another step, "PBE-D3" adds nothing to one that has its own "PBE".
    const isDisplaced = patch.reach === REACH.carried && Object.keys(patch.values).some((key) => winners.has(key));
    if (rivals.length > 0 || isDisplaced) continue;
    for (const key of Object.keys(patch.values)) if (!winners.has(key)) winners.set(key, patch);
    honoured.add(patch.term);
  }
  return Object.fromEntries([...winners].map(([key, { values }]) => [key, values[key]]));
}

/** K-points or a potential named for one step are not carried to another, which may well need a finer mesh or pw.x. */
function methodOf(one: Group, honoured: Set<Term>): MethodRequest {
  const patches = patchesOf(one, 'method');
  const isPotential = ({ values }: Patch) => values.engine === 'mlip';
  const isElsewhere = (patch: Patch) => patch.reach === REACH.carried && isPotential(patch);
  const isOthersMesh = ({ reach, values }: Patch) => reach === REACH.carried && (values.kMesh || values.kSpacing);
  const own = patches.filter((patch) => !isElsewhere(patch) && !isOthersMesh(patch));
  // A ferromagnet is spin-polarised, so the two words agree.
  const isOrdered = own.some(({ values }) => values.spin === 'ferromagnetic');
  const agreed = (patch: Patch) =>
    isOrdered && patch.values.spin === 'polarised' ? { ...patch, values: { spin: 'ferromagnetic' } } : patch;
  const method: MethodRequest = resolve(own.map(agreed), honoured);
  const elsewhere = patches.find(isElsewhere);
  if (elsewhere && !method.engine && !method.functional && !one.recipe.words.needsElectrons) {
    throw new Rejection(
      `Is "${firstTerm(one).text}" to be calculated with DFT or with ${elsewhere.term.text}? Say so there.`,
    );
  }
  if (method.kMesh && method.kSpacing) throw new Rejection('A k-point mesh and a spacing are both given. Which holds?');
  return method;
}

/** The step whose structure this one starts from: the last action before it, or one that is to come "first". */
function sourceOf(terms: Term[], one: Group, groups: Group[]): Group | undefined {
  const at = groups.indexOf(one);
  const isAction = (other: Group) =>
    other.asks.some(({ property }) => property.leads) ||
    patchesOf(other, 'options').some(({ term }) => !is(term, 'property'));
  const isThen = (other: Group) => between(terms, firstTerm(other), firstTerm(one)).some((term) => is(term, 'next'));
  const earlier = groups.slice(0, at).findLast((other) => gives(other) && (isAction(other) || isThen(other)));
  if (earlier || gives(one)) return earlier;
  return groups.slice(at + 1).find((other) => {
    const term = firstTerm(other);
    const isFirst = [...outwards(terms, term, -1), ...outwards(terms, term, 1)].some((word) => is(word, 'first'));
    const comesLater = isThen(other) || is(beside(terms, term, -1), 'and');
    const isCondition = other.asks.some(({ isImplied, property }) => isImplied || !property.leads);
    return gives(other) && isAction(other) && (isCondition || !comesLater || (isFirst && !isThen(other)));
  });
}

/** "After relaxing" says that the structure is handed on, where "then" may only give an order. */
function isSaidToPrecede(terms: Term[], source: Group): boolean {
  const term = firstTerm(source);
  const isOrder = (word: Term) => /^(after|once|following|beforehand)$/i.test(word.text);
  return [...outwards(terms, term, -1), ...outwards(terms, term, 1)].some(isOrder);
}

/** Plans the steps of one material, sources first. The settings that they honour are added to `honoured`. */
export function planSteps(parse: Parse, material: MaterialRequest, asks: Ask[], honoured: Set<Term>): PlannedStep[] {
  const { terms } = parse;
  const groups = group(terms, asks);
  const stages = stagesOf(parse, material, groups);
  const planned = new Map<Group, PlannedStep>();
  const plan = (one: Group): PlannedStep => {
    const done = planned.get(one);
    if (done) return done;
    const { name, words } = one.recipe;
    const at = stages.findIndex(({ builder, calculations }) => builder === one || calculations.includes(one));
    const before = stages.slice(0, words.builds ? at : at + 1);
    const { builder, calculations } = defined(before.at(-1));
    const builders = before.flatMap((stage) => stage.builder?.recipe ?? []);
    const { needs } = words.builds ?? {};
    if (needs && !material.file && !builders.some(({ name }) => name === needs.recipe)) throw new Rejection(needs.why);
    const source = words.builds ? calculations.findLast(gives) : sourceOf(terms, one, calculations);
    const starts = patchesOf(one, 'start').filter(({ reach }) => !source || reach > REACH.carried);
    const unrelaxed = starts.find(({ values }) => values.start !== 'relaxed');
    const condition = source?.asks.find(({ isImplied }) => isImplied);
    if (unrelaxed && condition) {
      throw new Rejection(
        `"${condition.term.text}" needs a relaxation, which "${unrelaxed.term.text}" forbids. Which holds?`,
      );
    }
    // With no earlier step, keeping the structure is taking it as given.
    const alike = (patch: Patch) =>
      !source && patch.values.start === 'kept' ? { ...patch, values: { start: 'given' } } : patch;
    const { start: said, ofCell } = resolve(starts.map(alike), honoured) as { start?: Start; ofCell?: boolean };
    // "At the experimental lattice constant" agrees with an earlier step that moves only the ions.
    const follows = source && (said !== 'given' || (ofCell && source.recipe.words.keepsCell?.(plan(source).options)));
    if (source && unrelaxed && !follows && isSaidToPrecede(terms, source)) {
      throw new Rejection(
        `Is "${firstTerm(one).text}" for the structure from "${firstTerm(source).text}", or for "${unrelaxed.term.text}"? Leave one out.`,
      );
    }
    const from = follows ? plan(source) : builder && plan(builder);
    const isCellFixed = builders.some((recipe) => recipe.words.builds?.fixesCell);
    if (isCellFixed && !follows && said === 'relaxed') {
      throw new Rejection('Relaxing the cell would undo the strain. Say "relax the ions, then" before the property.');
    }
    const usual = material.lattice ? 'given' : one.asks.every(({ property }) => property.ofRelaxed) && 'relaxed';
    const start = follows ? undefined : (said ?? (!builder && usual));
    const draft = {
      options: {
        ...(start && start !== 'kept' ? words.start?.[start] : {}),
        ...resolve(patchesOf(one, 'options'), honoured),
      },
      method: methodOf(one, honoured),
      after: from?.options,
      material,
      isCellFixed,
    };
    const { options, method } = words.complete?.(draft) ?? draft;
    const step = { recipe: name, options, method, from };
    planned.set(one, step);
    return step;
  };
  for (const one of groups) plan(one);
  return [...planned.values()];
}
