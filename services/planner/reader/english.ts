import type { Phrases } from './lexicon.ts';

/** The words that give a request its shape. */
export type Link =
  | 'and'
  | 'comma'
  | 'versus'
  | 'next'
  | 'stop'
  | 'open'
  | 'of'
  | 'in'
  | 'whether'
  | 'first'
  | 'pronoun'
  | 'not'
  | 'off'
  | 'with and without';

/** Regular verbs, separated by spaces, in all their forms. */
export function verbs(list: string): Phrases {
  const forms = list.split(/\s+/).flatMap((verb) => {
    const stem = verb.replace(/e$/, '');
    return [verb, `${stem}ing`, `${stem.replace(/(?<![aeiou])y$/, 'i')}ed`];
  });
  return `(${forms.join('|')})`;
}

export const AGAINST = '(vs|versus|against|as function of|with respect to|wrt)';
export const KEEPING = `(${verbs('keep hold leave')}|kept|held|left|with|at)`;
export const STRUCTURE = '([crystal|atomic] structure|geometry)';
export const LATTICE_CONSTANT =
  '((lattice|[unit] cell) (constant|const|parameter|param|dimension|length|vector)|lattice spacing)';

export const LINKS: Record<Link, Phrases> = {
  and: 'and | & | + | plus | as well as | along with | together with | alongside | or | nor',
  comma: ',',
  versus: `${AGAINST} | compared (to|with) | than`,
  next: 'then | next | afterwards | after (that|which|this) | subsequently | finally | followed by | before | prior to | →',
  stop: '. | ? | ! | ;',
  open: '{',
  of: 'of | for | on',
  in: 'in | with | as | having | has | have | adopts',
  whether: 'is | are | whether | if | does',
  first: 'first | beforehand | after | once | following',
  pronoun: `it | its | them | their | they | both | each [one] | all (three|four|five|of them)
    | (this|that|these|those|each|every|same) (material|compound|crystal|solid|system|element|metal|structure|one)
    | (these|those) (two|three|four|five) (material|compound|crystal|solid|system|element|metal|structure)`,
  not: `no | not | without | w/o | don't | dont | never | neither | non | no need (to|for) | (turn|switch) off
    | ${verbs('ignore neglect exclude disable avoid omit skip')} | (leave|leaving) out | skipping | omitting`,
  off: `[is|are|turned|switched] off | [is|are] (disabled|neglected|ignored|excluded) | (is|are) (unnecessary|negligible)
    | [is|are] not (needed|required|necessary|included) | (can|should|may) be (ignored|neglected|omitted|left out)`,
  'with and without': '[both] with and without | [both] without and with',
};

const SUPPLIED = '(attached|provided|supplied|uploaded|enclosed|included)';
const FILE = '(file|(cif|mcif|poscar|xyz|extxyz) [file]|(structure|json) file|(pw . x|qe) (input|output) file)';

/** Ways to point at the attachments without naming one. */
export const ATTACHMENT: Phrases = `attached | uploaded | enclosed | attachment | [${SUPPLIED}|this|these|my] ${FILE}
  | [two|three|four|five] (${SUPPLIED}|my) [two|three|four|five] (${STRUCTURE}|crystal|material|cell|${FILE})
  | ${STRUCTURE} [is|are|i|i've|i have] ${SUPPLIED} | (${SUPPLIED}|my|this) (slab|supercell|monolayer|molecule|alloy)`;

/** Phases that are passed on even if no material of the library has them, so that the library can say what it has. */
export const PHASES: Record<string, Phrases> = {
  bcc: 'bcc | body (centred|centered) cubic',
  fcc: 'fcc | face (centred|centered) cubic | cubic close packed',
  hcp: 'hcp | hexagonal close packed',
  'simple cubic': 'simple cubic',
  rocksalt: 'rocksalt | rock salt | nacl type | in nacl structure',
  B2: 'cscl type | in cscl structure',
  wurtzite: 'wurtzite | wz',
  zincblende: 'zincblende | zinc blende | zb',
  ...Object.fromEntries(
    `cubic tetragonal orthorhombic hexagonal trigonal rhombohedral monoclinic triclinic diamond perovskite
    spinel fluorite rutile anatase brookite alpha beta gamma delta epsilon omega`
      .split(/\s+/)
      .map((phase) => [phase, phase]),
  ),
};

/** Molecules that need not be called one. */
export const MOLECULES =
  `water, ammonia, methane, ethane, propane, butane, pentane, hexane, cyclohexane, ethylene, ethene,
  propene, acetylene, benzene, toluene, phenol, pyridine, naphthalene, aniline, methanol, ethanol, isopropanol, acetone,
  formaldehyde, acetaldehyde, acetonitrile, formic acid, acetic acid, urea, glycine, ozone, hydroxyl, carbon monoxide,
  carbon dioxide, nitric oxide, nitrous oxide, nitrogen dioxide, hydrogen peroxide, hydrogen sulfide, sulfur dioxide`.split(
    /,\s+/,
  );

/** Spellings of elements' names other than those of the periodic table in lib. */
export const OTHER_SPELLINGS: Record<string, string> = { aluminum: 'Al', cesium: 'Cs', sulphur: 'S' };
