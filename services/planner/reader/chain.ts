import { defined, Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { builderOf, instructs } from './building.ts';
import type { Parse } from './scope.ts';
import { between, is, isEnd, isJoiner, isSlight, outwards, type Term } from './terms.ts';
import type { RecipeEntry } from './vocabulary.ts';

/** A step, and the words that ask for it. */
interface Link {
  recipe: RecipeEntry;
  asks: { term: Term }[];
}

/** A structure that is built, or at first the material itself, with the calculations on it. */
export interface Stage<T> {
  builder?: T;
  calculations: T[];
}

const termOf = ({ asks }: Link) => defined(asks[0]).term;

function whichFirst(a: Term, b: Term): Rejection {
  return new Rejection(
    `Is one of "${a.text}" and "${b.text}" to start from the other? Name them in order, joined by "then", or ask for each separately.`,
  );
}

/** Instructions are followed in order. Within one, "CO on Pt(111)", the order is that of the recipes' ranks. */
function inOrder<T extends Link>({ terms, mentions }: Parse, material: MaterialRequest, builders: T[]): T[] {
  const spoken = builders.toSorted((a, b) => terms.indexOf(termOf(a)) - terms.indexOf(termOf(b)));
  const instructions: T[][] = [];
  for (const [at, builder] of spoken.entries()) {
    const [last, term] = [spoken[at - 1], termOf(builder)];
    const gap = last ? between(terms, termOf(last), term) : [];
    const opening = [...gap.slice(gap.findLastIndex((word) => isJoiner(word) || isEnd(word)) + 1), term];
    const isNew = gap.some((word) => isJoiner(word) || isEnd(word)) && opening.some(instructs);
    const isThen = gap.some((word) => is(word, 'next'));
    const joinsMaterials = gap.some((word) => mentions.get(word)?.includes(material) === false);
    const isListed =
      !joinsMaterials &&
      is(gap.findLast(isJoiner), 'and', 'versus') &&
      !opening.some((word) => is(word, 'in', 'pronoun'));
    if (last && (gap.some((word) => is(word, 'first')) || (isListed && !isNew && !isThen))) {
      throw whichFirst(termOf(last), term);
    }
    if (!last || isNew || isThen) instructions.push([builder]);
    else instructions.at(-1)?.push(builder);
  }
  const rank = ({ recipe }: Link) => recipe.words.builds?.rank ?? 0;
  return instructions.flatMap((instruction) => instruction.sort((a, b) => rank(a) - rank(b)));
}

/** Whether the calculation is on what the builder gives: "relax a supercell", but not "relax Si, then cut a slab". */
function follows({ terms, mentions }: Parse, material: MaterialRequest, calculation: Link, builder: Link): boolean {
  const [own, other] = [termOf(calculation), termOf(builder)];
  const gap = between(terms, own, other);
  const gives = calculation.recipe.words.properties.some(({ leads }) => leads);
  if (terms.indexOf(other) < terms.indexOf(own)) {
    const isFirst = [...gap, ...outwards(terms, own, 1)].some((word) => is(word, 'first'));
    if (gives && isFirst && !gap.some((word) => is(word, 'next'))) throw whichFirst(other, own);
    // In "a supercell of relaxed Si" the relaxation is the parent's. "CO on relaxed Pt(111)" could be any of three.
    const after = outwards(terms, own, 1);
    const at = after.findIndex((word) => !isSlight(word) && !is(word, 'phase'));
    const isParent =
      gives &&
      after.slice(at, at + 1).some((word) => mentions.has(word)) &&
      !gap.some((word) => isJoiner(word) || isEnd(word));
    if (isParent && builderOf(after[at + 1])) throw whichFirst(other, own);
    return !isParent;
  }
  if (gap.some((word) => is(word, 'next'))) return false;
  const named = gap.findIndex((word) => mentions.get(word)?.includes(material) || is(word, 'pronoun'));
  const isApart = (named >= 0 && gap.slice(named).some(isJoiner)) || gap.some(isEnd) || is(gap[0], 'and');
  const isInstruction = [...gap, other].some(instructs);
  const tail = gap.slice(gap.findLastIndex((word) => mentions.has(word) || is(word, 'pronoun')));
  const isAside =
    named < 0 ||
    !(tail.some((word) => is(word, 'and', 'versus')) || gap.slice(named).some((word) => is(word, 'property')));
  if (!isApart || (isAside && !isInstruction && !gap.some(isEnd))) return true;
  if (gives && isInstruction) return false;
  throw whichFirst(own, other);
}

/** Puts the steps that build in order, and each calculation after the last of them that it is about. */
export function stagesOf<T extends Link>(parse: Parse, material: MaterialRequest, steps: T[]): Stage<T>[] {
  const builders = inOrder(
    parse,
    material,
    steps.filter(({ recipe }) => recipe.words.builds),
  );
  const stages: Stage<T>[] = [undefined, ...builders].map((builder) => ({ builder, calculations: [] }));
  for (const step of steps.filter(({ recipe }) => !recipe.words.builds)) {
    const at = builders.findLastIndex((builder) => follows(parse, material, step, builder));
    stages[at + 1]?.calculations.push(step);
    for (const { recipe } of builders.slice(0, at + 1)) {
      for (const { words, why } of recipe.words.builds?.spoils ?? []) {
        const spoilt = step.asks.find(({ term }) => words.test(term.text));
        if (spoilt) throw new Rejection(`"${spoilt.term.text}": ${why}`);
      }
    }
  }
  return stages;
}
