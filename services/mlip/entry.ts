import type { Potential } from '#lib/tasks/mlip.ts';

export type FamilyName = 'uma' | 'mace' | 'sevennet';

/** One architecture, with the library that runs it. */
export interface Family {
  name: FamilyName;
  /** Its key in `CITATIONS`. */
  citation: string;
  environment: 'python' | 'mace' | 'uma';
  /** The Python module in engine/ whose `load` turns the weights into a model. */
  adapter: string;
}

export interface Download {
  url: string;
  token?: string;
  /** What to do when the server refuses. */
  access?: string;
}

/** A row in the table of potentials. */
export interface PotentialEntry extends Pick<Potential, 'name' | 'title' | 'elements'> {
  family: Family;
  /** The level of theory of its training data. Without one, it has UMA's tasks, each with its own. */
  trainedOn?: string;
  weights:
    | { kind: 'packaged'; file: string; checksum: string }
    /** The first of `places` that exists. A download goes to the first. */
    | { kind: 'published'; places(): string[]; download: Download }
    | { kind: 'local'; path: string };
}

/** The 89 elements of the Materials Project trajectories, which Alexandria and OMat24 cover too. */
export const CRYSTAL_ELEMENTS = `H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge
  As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu
  Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Ac Th Pa U Np Pu`.split(/\s+/);
