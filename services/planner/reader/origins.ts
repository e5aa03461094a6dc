import { isDeepStrictEqual } from 'node:util';
import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { MOLECULES } from './english.ts';
import type { Mentions } from './materials.ts';
import {
  areListed,
  between,
  FILLER,
  is,
  isEnd,
  isJoiner,
  outwards,
  type Sense,
  type SenseForm,
  senseOf,
  type Term,
} from './terms.ts';

const SOURCES = {
  mp: 'materials project | mp',
  oqmd: 'oqmd | open quantum materials',
  cod: 'cod | crystallography open',
  mcloud: 'materials cloud | mcloud',
  'mcloud/mc3d': '[materials cloud|mcloud /] mc3d',
  aflow: 'aflow',
  alexandria: 'alexandria',
  jarvis: 'jarvis',
  nmd: 'nomad',
};
const ID = '[id|entry [id]|number|no .] [:|=|#]';
const MOLECULE = '[isolated|free|gas phase]';

const material = (request: MaterialRequest): Sense => ({ kind: 'material', request });
const source = (name: string): Sense => ({ kind: 'source', source: name });
const phase = (name: string): Sense => ({ kind: 'phase', phase: name });

/** Ways to name a molecule, a database, an entry of one, or a space group. */
export const ORIGIN_FORMS: SenseForm[] = [
  {
    phrases: '[molecule [with|from|of|whose|given by]] [its] smiles [string|code] [is|:|=] $smiles',
    sense: ({ smiles }) => material({ smiles }),
  },
  {
    phrases: `${MOLECULE} ($name (molecule|radical) | molecule [of|called|named] $name) | molecular $name`,
    sense: ({ name }) => material({ molecule: name }),
  },
  { phrases: '$quoted', sense: ({ quoted }) => material({ molecule: quoted }) },
  ...MOLECULES.map((molecule) => ({ phrases: `${MOLECULE} ${molecule}`, sense: () => material({ molecule }) })),
  { phrases: '[id|entry] $id', sense: ({ id }) => material({ id }) },
  ...(['mp', 'oqmd', 'cod'] as const).map(
    (name): SenseForm => ({
      phrases: `(${SOURCES[name]}) [database] ${ID} $count`,
      sense: ({ count }) => material({ id: `${name}-${count}` }),
    }),
  ),
  ...Object.entries(SOURCES).map(([name, phrases]) => ({
    phrases: `(${phrases}) [database]`,
    sense: () => source(name),
  })),
  { phrases: '[optimade [provider|server|database] [at]] $url', sense: ({ url }) => source(url) },
  { phrases: 'optimade (provider|database) $name', sense: ({ name }) => source(name) },
  { phrases: '$group [{ [no .|#] $count }]', sense: ({ group }) => phase(group) },
  {
    phrases: 'space group [number|no .|#|:|=] ($symbol [{ [no .|#] $count }] | { $symbol })',
    sense: ({ symbol }) => phase(symbol),
  },
];

const isBreak = (term: Term) => isJoiner(term) || isEnd(term) || is(term, 'property');

/** Adds the molecules and database entries. An id beside a formula is that material's: "Si (mp-149)". */
export function bindNamed(terms: Term[], mentions: Mentions): void {
  for (const term of terms) {
    const request = senseOf(term, 'material')?.request;
    if (!request) continue;
    const neighbour = [...mentions.keys()].find((other) => !between(terms, other, term).some(isBreak));
    const [owner, ...others] = (neighbour && mentions.get(neighbour)) ?? [];
    if (owner?.formula && request.id && !owner.id && others.length === 0) {
      owner.id = request.id;
      term.senses = [FILLER];
    } else if (neighbour) {
      throw new Rejection(
        `Are "${neighbour.text}" and "${term.text}" two materials or one? Join two with "and"; for a molecule on a surface, name the facet, as in "CO on Pt(111)".`,
      );
    } else {
      const known = [...mentions.values()].flat().find((other) => isDeepStrictEqual(other, request));
      mentions.set(term, [known ?? { ...request }]);
    }
  }
}

/** A database is that of the list of materials that it follows, or else precedes. */
export function bindSources(terms: Term[], mentions: Mentions): void {
  const heads = terms.filter((term) => mentions.has(term));
  const withoutPhases = terms.filter((term) => !is(term, 'phase') || mentions.has(term));
  for (const term of terms) {
    const name = senseOf(term, 'source')?.source;
    if (!name) continue;
    const [previous, next] = ([-1, 1] as const).map((side) => outwards(terms, term, side).find((o) => mentions.has(o)));
    const touches = (head: Term | undefined) => head && !between(terms, head, term).some(isBreak);
    const anchor = touches(next) && !touches(previous) ? next : (previous ?? next);
    const list = anchor ? [anchor] : [...heads];
    for (const head of anchor === previous ? heads.toReversed() : heads) {
      const last = list.at(-1);
      const isBeyond = last && head.start < last.start === (anchor === previous) && head !== last;
      if (!anchor || !isBeyond || between(terms, head, last).some(({ text }) => /^library$/i.test(text))) continue;
      if (areListed(withoutPhases, head, last)) list.push(head);
    }
    const materials = list.flatMap((head) => mentions.get(head) ?? []);
    if (materials.length === 0) throw new Rejection(`Which material is to come from ${term.text}? Give its formula.`);
    for (const one of materials) {
      const own = one.source ?? one.id?.replace(/-.*/, '').replace('mvc', 'mp');
      if (one.file || one.molecule || one.smiles || (own ?? name) !== name) {
        throw new Rejection(
          `Is ${labelOf(one)} to come from ${term.text}? It has another source. Name one for each material.`,
        );
      }
      one.source = name;
    }
  }
}

/** What to call a material in a message. */
export function labelOf({ formula, file, id, molecule, smiles }: MaterialRequest): string {
  return formula ?? file ?? id ?? molecule ?? smiles ?? '';
}
