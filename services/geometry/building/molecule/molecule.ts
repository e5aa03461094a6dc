import type { Vec3 } from '#lib/crystal/vector.ts';

export interface Molecule {
  /** Not reduced: O2, C6H6. */
  formula: string;
  /** In Å. A linear molecule lies along x, and a flat one in the xy plane. */
  atoms: { element: string; place: Vec3 }[];
  /** The atom by which it stands on a surface. Without one it lies flat. */
  anchor: number | undefined;
  /** Unknown for a metal complex with an even number of electrons. */
  isOpenShell: boolean | undefined;
  /** Sentences on how the text was read, and where the geometry came from. */
  provenance: string[];
}
