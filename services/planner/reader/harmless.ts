import { LATTICE_CONSTANT, STRUCTURE, verbs } from './english.ts';
import type { Phrases } from './lexicon.ts';

const ASKING = verbs(
  `compute calculate determine evaluate estimate predict obtain report return provide perform conduct execute use
  employ apply include check test verify confirm investigate study examine analyse explore extract derive generate
  produce create display visualise print list show compare identify classify characterise simulate model state present
  summarise tabulate assess quantify need want like look wonder help start consider assume ensure enable treat
  require attach supply specify select work figure try request initialise account describe indicate note answer
  read load prepare construct build save export collect record gather establish deduce assign appreciate wish seek
  suggest recommend explain discuss comment mention review inspect probe launch remember follow proceed complete
  solve calc process handle contain consist expect intend hope care learn discover decide render sketch label
  ask quote detail document deliver call name locate amount yield exhibit possess repeat refine finish happen mind attempt aim plan concern regard involve rely
  base adopt utilise crystallise occur appear seem turn prefer desire share reply respond inform advise output
  format organise arrange highlight mark annotate interpret validate benchmark submit initiate
  continue achieve arrive`,
);

const COUNT = '(two|three|four|five|six|seven|eight|2|3|4|5|6|7|8)';
const THING = '(material|compound|crystal|solid|system|element|metal|semiconductor)';

/** Words that never change what is to be calculated. A word that could is left out, and so is refused. */
export const HARMLESS: Phrases = [
  // Courtesy, and ways of asking.
  'please | pls | kindly | thanks | thank you | [thanks] in advance | hi | hello | hey | solido | ok | okay | cheers',
  "(i|we) (am|need|want|would|have|attach|attached|wonder|was|will|should|just|also|get|use) | i'd | i'm | i've | we'd",
  "(can|could|do|should|may|will) i | we | me | my | us | our | you | your | you'll | let | let's",
  'can | could | would | will | should | shall | must | may | do | doing | done | be | been | being | was | were',
  'what [is|are] | whats | which | how [big|large|much|many|wide|high|small] [is|are] | where | when | tell | know | see',
  ASKING,
  'find | finding | found | get | getting | give | giving | given | run | running | make | making | take | taking',
  'carry out | carried out | out | set | set up | setting | go | turn on | switch on | turned on | sure | say | choose',
  'send | tell us | got | gets | goes | had | did | might | ought | possibly | perhaps | maybe | ideally',
  'anyone | someone | colleague | student | research | today | currently | essentially | basically',
  'exactly | exact | actual | true | overall | entire | whole | single | specific | particular | certain | necessary',
  'numerical | numerically | computational | computationally | theoretically | quantum mechanical | physical | approximately',
  'wrote | write | written | built | shown | known | drawn | begin | come | came | think | keep in mind | thing | way | how to',
  'really | actually | simply | directly | explicitly | clearly | carefully | automatically | briefly | separately',
  'individually | typically | usually | well | good | nice | great | grateful | helpful | useful | important | main | key',
  'relevant | proper | properly | correct | correctly | typical | common | normal | conventional | own | whose | who | either',
  'which [one] [is|has] (larger|smaller|higher|lower|largest|smallest|highest|lowest|wider|widest|bigger|biggest)',
  'interested | curious | about | able | possible | goal | task | aim | question | hint | job | workflow | procedure',
  'for (my|our) (paper|thesis|project|report|class|homework|course) | or not | respectively | exercise | problem | instruction | tip | approximate | i.e. | namely | comparison',
  'below is | given below | one | if there is one | of interest | of course | for me | in particular | in detail',
  'for (now|reference|completeness) | in short | in summary | in the end | at the end | to begin with | as usual',
  'good (morning|afternoon|evening) | dear | sorry | many thanks | thx | cool | sure thing | right | yes | love | glad | happy',
  'paper | thesis | project | homework | assignment | lecture | course | class | teaching | tutorial | demo | lab | group',
  'supervisor | advisor | manuscript | article | talk | slide | poster | notebook | purpose | objective | context | background',
  verbs(
    'pick gauge judge infer retrieve fetch acquire access evaluate recalculate recompute redo specify detect understand',
  ),
  'understood | found out | figured out | gave | took | ran | rerun | made | chose | chosen | said | told | saw | seen | put',
  // Presentation.
  'side by side | together | publication [quality|ready] | quality | neat | clean | clear | readable | short | brief | concise',
  'detailed | visual | visualisation | graphical | graphically | illustrate | depict | axis | legend | title | caption | panel',
  'description | explanation | discussion | conclusion | finding | outcome | overview | insight | idea | breakdown',
  '(to|into) [png|csv|image] (file|disk) | [different] (colour|color) | assumption | caveat | reasoning | going',
  '(tend|known) to (underestimate|overestimate) | underestimate | overestimate',
  // Grammar.
  'the | a | an | this | that | these | those | to | at | by | from | into | via | through | over | across | between',
  'also | too | as well | so | but | just | only | now | here | there | all | any | some | again | while | since | because',
  'according to | based on | by means of | in order to | under | within | : | = | } | - | ~ | ≈ | same | additionally',
  'in addition | moreover | furthermore | during | throughout | upon | up | thus | hence | lastly | if (needed|necessary|any|so|possible)',
  // What every study has.
  'calculation | computation | simulation | analysis | result | resulting | value | number | data | output | final',
  'method | approach | level [of theory] | theory | theoretical | approximation | scheme | parameter | code | package',
  'trained [on|with] | pretrained | pre trained',
  'functional | exchange correlation | xc | default | standard | usual | suitable | appropriate | sensible | reasonable',
  'plot | plotting | plotted | draw | graph | chart | diagram | curve | table | summary | size | magnitude | type',
  'relation | relationship | profile | details | technique | methodology | formalism | option | configuration',
  'figure | picture | image | png | csv | prediction | estimation | determination | evaluation | information | quantity',
  'setup | software | engine | solver | framework | step | stage | kohn sham | periodic | 3d | input file | output file',
  'sssp | pseudopotential | plane wave [basis [set]] | electronic | property | simple | basic | corresponding',
  'per atom | [with] uncertainty | error bar | unit of | respective',
  // What every material is.
  `${COUNT} [different|following] (${THING}|phase|polymorph|structure|case) | case | candidate | example | target ${THING}`,
  '(alkali|alkaline earth|noble|coinage|refractory|transition) (metal|halide|gas) | halide | chalcogenide | ceramic | salt',
  '(iii v|ii vi|group iv) | wide (band gap|bandgap|gap) semiconductor | binary | ternary | inorganic | ordinary | regular',
  'symmetry | arrangement | composition | formula | species | crystallographic | structural | mechanical | fundamental',
  'material | compound | solid | crystal | crystalline | single crystal | bulk | pure | pristine | perfect | ideal',
  'elemental | element | system | structure | geometry | phase | polymorph | form | lattice | [primitive] [unit] cell',
  'ground state | equilibrium | atom | input | initial | [at] (absolute zero|zero temperature|zero kelvin)',
  'metal | metallic | semiconductor | semiconducting | insulator | insulating | built in | library',
  'transition metal | alkali metal | noble metal | ionic | covalent | intermetallic | mineral | substance | sample | polytype',
  'structured | modification | allotrope | undoped | unstrained | stoichiometric | neutral | intrinsic | 1 atm',
  `(starting|start|beginning|begin) (from|with) [its|their] experimental (${STRUCTURE}|${LATTICE_CONSTANT}|cell)`,
  '[at|under] ambient pressure | [at] zero [external] pressure | scalar relativistic | collinear',
].join('|');
