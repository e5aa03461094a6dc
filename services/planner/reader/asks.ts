import { defined, Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { instructs } from './building.ts';
import { type Parse, REACH, type Reach } from './scope.ts';
import { areListed, between, is, isEnd, type SenseOf, senseOf, type Term } from './terms.ts';
import type { Options, Property, RecipeEntry } from './vocabulary.ts';

/** A setting of the request, with one of its alternatives chosen. */
export interface Setting {
  term: Term;
  senses: (SenseOf<'setting'> & { values: Options })[];
  reach: Reach;
}

/** Values that some words give to the method, the start or the options of a step. */
export interface Patch {
  term: Term;
  part: 'method' | 'start' | 'options';
  values: Options;
  reach: number;
}

/** One property asked of one material, with all that was said about it. */
export interface Ask {
  term: Term;
  recipe: RecipeEntry;
  property: Property;
  /** An amount asked for it, and no word did. */
  isImplied: boolean;
  patches: Patch[];
}

function patchFor(ask: Ask, { term, senses }: Setting, reach: number): Patch[] {
  const own = senses.find(({ target }) => target === ask.recipe);
  if (own) return [{ term, part: 'options', values: own.values, reach }];
  return senses.flatMap(({ target, values }): Patch[] => {
    const canStart = ask.recipe.words.start?.[values.start === 'relaxed' ? 'relaxed' : 'given'];
    if (ask.recipe.words.builds || ask.recipe.words.takesNoMethod) return [];
    return target === 'method' || (target === 'start' && canStart) ? [{ term, part: target, values, reach }] : [];
  });
}

function gather({ clauses }: Parse, material: MaterialRequest, settings: Setting[]): Ask[] {
  const ask = (term: Term, recipe: RecipeEntry, property: Property, isImplied: boolean): Ask => {
    const patch: Patch = { term, part: 'options', values: property.options ?? {}, reach: REACH.direct };
    return { term, recipe, property, isImplied, patches: [patch] };
  };
  const asks = clauses
    .filter(({ materials }) => materials.includes(material))
    .flatMap(({ properties }) => properties)
    .map((term) => {
      const { recipe, property } = defined(senseOf(term, 'property'));
      return ask(term, recipe, property, false);
    });
  for (const { term, senses, reach } of settings) {
    for (const { target, implies } of senses) {
      if (typeof target === 'string' || !implies || reach(undefined, material) === REACH.none) continue;
      if (asks.some(({ recipe }) => recipe === target)) continue;
      asks.push(ask(term, target, defined(target.words.properties.find(({ name }) => name === implies)), true));
    }
  }
  for (const setting of settings) {
    const found = asks.flatMap((one) => {
      const reach = setting.reach(one.isImplied ? undefined : one.term, material);
      return reach === REACH.none ? [] : patchFor(one, setting, reach).map((patch) => ({ one, patch }));
    });
    // A recipe's option goes no further than the nearest words for a recipe that takes it.
    const nearest = Math.max(...found.map(({ patch }) => patch.reach));
    for (const { one, patch } of found) {
      if (patch.part !== 'options' || patch.reach === nearest) one.patches.push(patch);
    }
  }
  return asks;
}

/** Hands a property over to a step of another recipe that includes it, and says whether there was one. */
function include(terms: Term[], guest: Ask, asks: Ask[]): boolean {
  const options = guest.patches.filter(({ part }) => part === 'options');
  const said: Options = Object.assign({}, ...options.map(({ values }) => values));
  for (const host of asks.filter(({ recipe }) => recipe !== guest.recipe)) {
    const inclusion = host.recipe.words.includes?.find(
      ({ property, having = {} }) =>
        property === guest.property.name && Object.entries(having).every(([key, value]) => said[key] === value),
    );
    if (inclusion?.renames) {
      const { renames } = inclusion;
      const isApart = between(terms, host.term, guest.term).some((term) => is(term, 'next'));
      // "Remove one O and make a supercell" repeats the vacancy.
      const isSequel = guest.term.start > host.term.start && between(terms, host.term, guest.term).some(instructs);
      if ((isApart || isSequel) && Object.keys(said).length > 0) continue;
      const renamed = (values: Options) => Object.entries(values).map(([key, value]) => [renames[key] ?? key, value]);
      host.patches.push(...options.map((patch) => ({ ...patch, values: Object.fromEntries(renamed(patch.values)) })));
      return true;
    }
    const isListed = asks.some(({ recipe, term }) => recipe === host.recipe && areListed(terms, term, guest.term));
    if (!inclusion || (inclusion.unlessListed && isListed)) continue;
    const accounted = { ...guest.property.options, ...inclusion.having };
    if (Object.keys(said).some((key) => !(key in accounted))) {
      if (!inclusion.having) continue;
      const extra = options.find(({ values }) => Object.keys(values).some((key) => !(key in accounted)));
      throw new Rejection(`"${extra?.term.text}" cannot be set inside "${host.term.text}". Leave it out.`);
    }
    host.patches.push(
      ...guest.patches.flatMap((patch) => {
        if (patch.part === 'options') return [{ ...patch, values: inclusion.sets ?? {} }];
        return patch.part === 'method' || host.recipe.words.start?.given ? [patch] : [];
      }),
    );
    return true;
  }
  return false;
}

/** A material has one step of each way to build, so a second instruction of that kind would be lost. */
function refuseRebuilding(terms: Term[], { recipe, patches }: Ask): void {
  const orders = recipe.words.builds ? patches.filter(({ term }) => senseOf(term, 'setting')?.implies) : [];
  for (const first of orders) {
    const again = orders.find(({ term, values }) => {
      const isLater = term.start > first.term.start;
      const isApart = [...between(terms, first.term, term), term].some((word) => isEnd(word) || instructs(word));
      const overlaps = Object.keys(values).some((key) => key in first.values);
      return isLater && isApart && (overlaps || (instructs(term) && instructs(first.term)));
    });
    if (again)
      throw new Rejection(
        `"${again.term.text}" repeats "${first.term.text}". To build twice, write the study as YAML.`,
      );
  }
}

/** What is asked of one material, less what other steps give anyway. */
export function asksOf(parse: Parse, material: MaterialRequest, settings: Setting[]): Ask[] {
  const { terms } = parse;
  let asks = gather(parse, material, settings);
  for (const ask of asks) refuseRebuilding(terms, ask);
  if (asks.some(({ property }) => !property.isFallback)) asks = asks.filter(({ property }) => !property.isFallback);
  for (const guest of asks) {
    if (include(terms, guest, asks)) asks = asks.filter((other) => other !== guest);
  }
  for (const { term, recipe, property, isImplied } of asks) {
    // What comes after "then" would expect to be handed the outcome, and steps hand on only structures.
    const isApart = (other: Term) => {
      const gap = between(terms, term, other);
      const isSequel = other.start > term.start && gap.some((link) => is(link, 'next'));
      return !isSequel && gap.some((link) => is(link, 'and', 'comma', 'next', 'stop'));
    };
    const subject = asks.find(
      (other) =>
        other.recipe !== recipe && !other.isImplied && !other.property.leads && (isImplied || !isApart(other.term)),
    );
    if (property.onlyOfIncluded && subject) {
      throw new Rejection(`Solido cannot give "${subject.term.text}" with "${term.text}". ${property.onlyOfIncluded}`);
    }
  }
  return asks;
}
