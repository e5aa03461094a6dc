import type { MethodRequest } from '#lib/study/method.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import type { Amount } from './amounts.ts';
import type { Arguments } from './arguments.ts';
import type { Phrases } from './lexicon.ts';
import type { Unit } from './units.ts';

export type Options = Record<string, unknown>;

/** Something to ask for. Naming it puts its recipe in the study. */
export interface Property {
  /** Shown to the user, and the name by which other recipes include it. */
  name: string;
  phrases: Phrases;
  /** Words that ask for it only as a question: "is iron magnetic?", but not "magnetic iron". */
  predicates?: Phrases;
  options?: Options;
  /** It is wanted for the relaxed structure, unless the request says otherwise. */
  ofRelaxed?: boolean;
  /** It is an action whose structure the material's other steps start from. */
  leads?: boolean;
  /** A phrase that means what its negation means. Without one, its negation is refused. */
  opposite?: string;
  /** Why it cannot be about a property that its recipe does not include: "convergence of the band gap". */
  onlyOfIncluded?: string;
  /** Why it cannot be asked for with "only". */
  neverAlone?: string;
  /** It has a meaning only for several phases of one formula. */
  comparesPhases?: boolean;
  /** It gets a step only for a material of which nothing else is asked. */
  isFallback?: boolean;
}

/** Words that set options. */
export interface Flag<T = Options> {
  phrases: Phrases;
  meaning: string;
  sets: T;
  opposite?: string;
}

/** Words that set options from the arguments among them: "$element doped". */
export interface Form {
  phrases: Phrases;
  /** It counts only where one of these, or a file's name, follows before the next full stop or "then". */
  before?: Phrases;
  /** Or where one of these follows at once. */
  justBefore?: Phrases;
  /** The name of the recipe's property that it asks for. */
  implies?: string;
  /** Written straight after a material, it holds for no other of the list. */
  clings?: boolean;
  /** Its `$formula` is a material. Without one its `$host` is, in a request that has no other. */
  namesMaterial?: boolean;
  /** Only the arguments of the phrase that matched are there. */
  meaning(found: Arguments): string;
  /** Several results are alternatives. May throw a Rejection. */
  read(found: Arguments): Options | Options[];
}

/** How a recipe that builds structures fits among other steps. */
export interface Building {
  /** Of several in one phrase, the lowest is built first. */
  rank: number;
  /** The cell is the point of it, so later steps must not relax that. */
  fixesCell?: boolean;
  /** Words for properties that would mean something else for what it builds. */
  spoils?: { words: RegExp; why: string }[];
  /** The recipe that must come before it, unless the material is a file. */
  needs?: { recipe: string; why: string };
}

/** A number, list or range that sets options. */
export interface Quantity<T = Options> {
  name: string;
  /** Words that stand beside the amount to say what it is. */
  labels: Phrases;
  /** Amounts are converted to it. */
  unit: Unit;
  shapes: Amount['shape'][];
  /** The values that it can have at all. Others are left to other quantities. */
  bounds?: [number, number];
  /** The values that are recognised by their unit alone, with no label. */
  unlabelled?: [number, number];
  /** The values that are recognised by their label alone, with no unit. */
  unitless?: [number, number];
  /** The word that must stand before the amount. */
  after?: string;
  /** It is an upper bound, so "below" or "less than" may precede it. */
  isLimit?: boolean;
  /** Its label claims an amount from anywhere in the sentence, ahead of nearer labels. */
  farReaching?: boolean;
  /** The name of the recipe's property that giving this amount asks for. */
  implies?: string;
  /** Beside another property, a list of these does not imply its own: each value gets a step. */
  listsAreSteps?: boolean;
  /** What to ask when it is unclear whether its label, which also names a property, goes with an amount. */
  ambiguity?: string;
  /** Several results are alternatives, each calculated in its own step. May throw a Rejection. */
  read(amount: Amount): T | T[];
}

/** Another recipe's property that needs no step of its own on a material that has this recipe. */
export interface Inclusion {
  property: string;
  /** It only describes the procedure, so it keeps its step when listed beside this recipe's property. */
  unlessListed?: boolean;
  /** The options that it must have been given, and those of this recipe that they stand for. */
  having?: Options;
  sets?: Options;
  /** Its options become these of this recipe, unless "then" parts the two. */
  renames?: Record<string, string>;
}

export interface DraftStep {
  options: Options;
  method: MethodRequest;
  /** The options of the step whose structure it starts from. */
  after?: Options;
  material?: MaterialRequest;
  /** An earlier step has set the cell on purpose. */
  isCellFixed?: boolean;
}

/** All that the reader knows of one recipe. */
export interface RecipeWords {
  /** For the list of what Solido can compute. */
  offers: string;
  properties: Property[];
  builds?: Building;
  /** It calculates no energies, so words for the method are not for it. */
  takesNoMethod?: boolean;
  flags?: Flag[];
  forms?: Form[];
  quantities?: Quantity[];
  /** Words that describe what the recipe does anyway, and so are harmless in a request that has it. */
  filler?: Phrases;
  /** The units of its answers. A request for any other is refused. */
  reportsIn: Unit[];
  includes?: Inclusion[];
  /** The options that make it work on the structure as given, or on the relaxed one, where it can. */
  start?: { given?: Options; relaxed?: Options };
  /** Whether, with these options, the structure that it hands on has the cell that it was given. */
  keepsCell?(options: Options): boolean;
  /** A machine-learned potential cannot stand in for pw.x. */
  needsElectrons?: boolean;
  /** Turns what was gathered into the recipe's options. May throw a Rejection. */
  complete?(step: DraftStep): DraftStep;
}

export interface RecipeEntry {
  name: string;
  words: RecipeWords;
}
