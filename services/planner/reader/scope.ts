import type { MaterialRequest } from '#lib/study/study.ts';
import { builderOf, builtOn } from './building.ts';
import type { Clause } from './clauses.ts';
import type { Mentions } from './materials.ts';
import { between, is, isJoiner, outwards, senseOf, type Term } from './terms.ts';

/** How directly a setting is said of a property of a material. The most direct one wins. */
export const REACH = { none: 0, carried: 1, general: 2, direct: 3 } as const;
export type Reach = (property: Term | undefined, material: MaterialRequest) => number;

export interface Parse {
  terms: Term[];
  mentions: Mentions;
  clauses: Clause[];
}

/** The terms on one side, as far as the next full stop or "then". */
function passage(terms: Term[], term: Term, direction: -1 | 1): Term[] {
  const side = outwards(terms, term, direction);
  const end = side.findIndex((other) => is(other, 'next'));
  return end < 0 ? side : side.slice(0, end);
}

function anchorOf({ terms, clauses }: Parse, setting: Term): Term | undefined {
  const isHead = (term: Term) => clauses.some(({ heads }) => heads.includes(term));
  const [previous, next] = [passage(terms, setting, -1).find(isHead), passage(terms, setting, 1).find(isHead)];
  const touches = (head: Term | undefined) => head && !between(terms, setting, head).some(isJoiner);
  if (!previous) return touches(next) || outwards(terms, setting, -1).some(isHead) ? next : undefined;
  return touches(next) && !touches(previous) ? next : previous;
}

function keysOf(term: Term): string[] {
  return Object.keys(senseOf(term, 'setting')?.choices[0] ?? {});
}

/**
 * A setting belongs to the property or material that it stands by. At either end of a list it covers the list, and
 * at either end of a passage, the passage. With nothing to stand by, it covers its sentence or the whole request.
 * Beyond that, it is carried to the other properties of the same materials.
 */
export function reachOf(parse: Parse, setting: Term): Reach {
  const { terms, mentions, clauses } = parse;
  if (builderOf(setting)) {
    const [own, ...listed] = builtOn(terms, mentions, setting).map((head) => mentions.get(head) ?? []);
    return (_, material) =>
      !own || own.includes(material) ? REACH.direct : listed.flat().includes(material) ? REACH.general : REACH.none;
  }
  const anchor = anchorOf(parse, setting);
  const clause = clauses.find(({ heads }) => anchor && heads.includes(anchor));
  const covers = (others: Clause[], property: Term | undefined, material: MaterialRequest) =>
    others.some(
      ({ properties, materials }) =>
        materials.includes(material) && (!property || properties.length === 0 || properties.includes(property)),
    );
  const among = (span: Term[]) => clauses.filter(({ heads }) => heads.some((head) => span.includes(head)));
  if (!anchor || !clause) {
    const sentence = among([...outwards(terms, setting, -1), ...outwards(terms, setting, 1)]);
    return (property, material) => (covers(sentence, property, material) ? REACH.direct - 0.5 : REACH.general);
  }

  const own = mentions.get(anchor);
  const list = clause.heads.filter((head) => mentions.has(head) === mentions.has(anchor));
  const hasRival = terms.some((other) => {
    if (other === setting || !keysOf(other).some((key) => keysOf(setting).includes(key))) return false;
    const rival = anchorOf(parse, other);
    return rival !== undefined && rival !== anchor && list.includes(rival);
  });
  const isBracketed = is(outwards(terms, setting, -1)[0], 'open') && list.length > 1;
  const isAtEnd = anchor === (setting.start < anchor.start ? list[0] : list.at(-1));
  const coversList = isAtEnd && !hasRival && !isBracketed;
  const [before, after] = [passage(terms, setting, -1), passage(terms, setting, 1)];
  const isOutermost = coversList && (among(before).length === 0 || among(after).length === 0);
  // In "the gap of Si with PBE and the volume of Cu with MACE", each clause keeps its own.
  const isParallel = [...before, ...after].some((other) => {
    const rival = is(other, 'setting') && !builderOf(other) ? anchorOf(parse, other) : undefined;
    return (
      rival &&
      !clause.heads.includes(rival) &&
      senseOf(other, 'setting')?.target === senseOf(setting, 'setting')?.target
    );
  });
  const wider = isOutermost && !isParallel ? among([...before, ...after]) : [];
  const materials = own && !coversList ? own : clause.materials;
  return (property, material) => {
    const isOwn = materials.includes(material);
    if (isOwn && covers([clause], property, material) && (coversList || own || !property || property === anchor)) {
      return REACH.direct;
    }
    if (covers(wider, property, material)) return REACH.general;
    return isOwn ? REACH.carried : REACH.none;
  };
}
