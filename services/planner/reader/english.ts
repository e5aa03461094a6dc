import type { Link } from './terms.ts';
import type { Phrases } from './vocabulary.ts';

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
  '((lattice|[unit] cell) (constant|parameter|param|dimension|length|vector)|lattice spacing)';

export const LINKS: Record<Link, Phrases> = {
  and: 'and | & | + | plus | as well as | along with | together with | alongside | or | nor',
  comma: ',',
  versus: `${AGAINST} | compared (to|with)`,
  next: 'then | next | afterwards | after (that|which|this) | subsequently | finally | followed by | before | prior to | →',
  stop: '. | ? | ! | ;',
  open: '{',
  of: 'of | for | on',
  in: 'in | with | as | having | has | have | adopts',
  whether: 'is | are | whether | if | does',
  first: 'first | beforehand | after | once | following',
  pronoun: `it | its | them | their | they | both | each [one] | all (three|four|five|of them)
    | (this|that|these|those|each|every|same) (material|compound|crystal|solid|system|element|metal|structure|one)
    | (the|these|those) (two|three|four|five) (material|compound|crystal|solid|system|element|metal|structure)`,
  not: `no | not | without | w/o | don't | dont | never | non | no need (to|for) | (turn|switch) off
    | ${verbs('ignore neglect exclude disable avoid omit skip')} | skipping | omitting`,
  off: `[is|are|turned|switched] off | [is|are] (disabled|neglected|ignored|excluded) | (is|are) (unnecessary|negligible)
    | [is|are] not (needed|required|necessary|included) | (can|should|may) be (ignored|neglected|omitted|left out)`,
  'with and without': '[both] with and without | [both] without and with',
};

const ASKING = verbs(
  `compute calculate determine evaluate estimate predict obtain report return provide perform conduct execute use
  employ apply include check test verify confirm investigate study examine analyse explore extract derive generate
  produce create display visualise print list show compare identify classify characterise simulate model state present
  summarise tabulate assess quantify need want like look wonder help start consider assume ensure enable treat
  require attach supply specify select work figure try request initialise account describe indicate note answer`,
);

/** Words that never change what is to be calculated. A word that could is left out, and so is refused. */
export const HARMLESS: Phrases = [
  // Courtesy, and ways of asking.
  'please | pls | kindly | thanks | thank you | [thanks] in advance | hi | hello | hey | solido | ok | okay | cheers',
  "(i|we) (am|need|want|would|have|attach|attached|wonder|was|will|should|just|also|get|use) | i'd | i'm | i've | we'd",
  "(can|could|do|should|may|will) i | we | me | my | us | our | you | your | you'll | let | let's",
  'can | could | would | will | should | shall | must | may | do | doing | done | be | been | being | was | were',
  'what [is|are] | whats | which | how [big|large|much|wide|high|small] [is|are] | where | when | tell | know | see',
  ASKING,
  'find | finding | found | get | getting | give | giving | given | run | running | make | making | take | taking',
  'carry out | carried out | out | set | set up | setting | go | turn on | switch on | turned on | sure | say | choose',
  'interested | curious | about | able | possible | goal | task | aim | question | hint | job | workflow | procedure',
  'for (my|our) (paper|thesis|project|report|class|homework|course) | or not | respectively | i.e. | namely | comparison',
  // Grammar.
  'the | a | an | this | that | these | those | to | at | by | from | into | via | through | over | across | between',
  'also | too | as well | so | but | just | only | now | here | there | all | any | some | again | while | since | because',
  'according to | based on | by means of | in order to | under | within | : | = | } | - | ~ | ≈ | same | additionally',
  // What every study has.
  'calculation | computation | simulation | analysis | result | resulting | value | number | data | output | final',
  'method | approach | level [of theory] | theory | theoretical | approximation | scheme | parameter | code | package',
  'functional | exchange correlation | xc | default | standard | usual | suitable | appropriate | sensible | reasonable',
  'plot | plotting | plotted | draw | graph | chart | diagram | curve | table | summary | size | magnitude | type',
  'sssp | pseudopotential | plane wave [basis [set]] | electronic | property | simple | basic | corresponding',
  'per atom | [with] uncertainty | error bar | unit of | respective',
  // What every material is.
  'material | compound | solid | crystal | crystalline | single crystal | bulk | pure | pristine | perfect | ideal',
  'elemental | element | system | structure | geometry | phase | polymorph | form | lattice | [primitive] [unit] cell',
  'ground state | equilibrium | atom | input | initial | [at] (absolute zero|zero temperature|zero kelvin)',
  'metal | metallic | semiconductor | semiconducting | insulator | insulating | built in | library',
  `(starting|start|beginning|begin) (from|with) [its|their] experimental (${STRUCTURE}|${LATTICE_CONSTANT}|cell)`,
  '[at|under] ambient pressure | [at] zero [external] pressure | scalar relativistic | collinear',
].join('|');

const SUPPLIED = '(attached|provided|supplied|uploaded|enclosed|included)';
const FILE = '(file|cif [file]|poscar [file]|structure file)';

/** Ways to point at the attachments without naming one. */
export const ATTACHMENT: Phrases = `attached | uploaded | enclosed | attachment | [${SUPPLIED}|this|these|my] ${FILE}
  | (${SUPPLIED}|my) [two|three|four|five] (${STRUCTURE}|crystal|material|cell|${FILE})
  | ${STRUCTURE} [is|are|i|i've|i have] ${SUPPLIED}`;

/** Phases that are passed on even if no material of the library has them, so that the library can say what it has. */
export const PHASES: Record<string, Phrases> = {
  bcc: 'bcc | body (centred|centered) cubic',
  fcc: 'fcc | face (centred|centered) cubic | cubic close packed',
  hcp: 'hcp | hexagonal close packed',
  'simple cubic': 'simple cubic',
  rocksalt: 'rocksalt | rock salt | nacl type',
  zincblende: 'zincblende | zinc blende',
  ...Object.fromEntries(
    `cubic tetragonal orthorhombic hexagonal trigonal rhombohedral monoclinic triclinic diamond wurtzite perovskite
    spinel fluorite rutile anatase brookite alpha beta gamma delta epsilon omega`
      .split(/\s+/)
      .map((phase) => [phase, phase]),
  ),
};

/** Spellings of elements' names other than those of the periodic table in lib. */
export const OTHER_SPELLINGS: Record<string, string> = { aluminum: 'Al', cesium: 'Cs', sulphur: 'S' };
