import { z } from 'zod';
import { CellParameters } from '../crystal/lattice.ts';
import { Structure } from '../crystal/structure.ts';

export const Character = z.enum(['metal', 'insulator']);
export type Character = z.infer<typeof Character>;

/** What the literature says of a material. Nothing is known of one that is not in the library. */
export const KnownTraits = z
  .object({
    character: Character,
    magnetism: z.enum(['none', 'ferromagnetic', 'antiferromagnetic', 'ferrimagnetic']),
  })
  .partial();
export type KnownTraits = z.infer<typeof KnownTraits>;

export const SymmetrySummary = z.object({
  spaceGroup: z.int(),
  symbol: z.string(),
  /** In Å. */
  tolerance: z.number(),
  conventional: CellParameters,
  /** How many independent strains keep the symmetry: 1 if cubic, up to 6. */
  freeStrains: z.int(),
  /** How many independent internal coordinates the symmetry leaves free, rigid translations aside. */
  freeCoordinates: z.int(),
});
export type SymmetrySummary = z.infer<typeof SymmetrySummary>;

export const ResolvedMaterial = z.object({
  /** Reduced, with elements in their customary order. */
  formula: z.string(),
  phase: z.string().optional(),
  /** The cell to calculate with: primitive and symmetrised, unless it has fixed atoms. */
  structure: Structure,
  symmetry: SymmetrySummary,
  /** Whether empty space splits it into slabs, wires or molecules. */
  hasVacuum: z.boolean(),
  known: KnownTraits,
  /** The cell as a file has it, which is the one that steps build on. */
  givenCell: Structure.optional(),
  /** The database entry that it is. */
  origin: z.object({ source: z.string(), id: z.string() }).optional(),
  /** Whether its size is only a guess, so that nothing should be calculated at it. */
  latticeGuessed: z.boolean().optional(),
  /** Sentences for the report: where the structure came from, why this phase, and what was done to it. */
  provenance: z.array(z.string()),
});
export type ResolvedMaterial = z.infer<typeof ResolvedMaterial>;

export const CatalogueEntry = z.object({
  formula: z.string(),
  /** The phase's main name, unique among the entries with this formula. */
  phase: z.string(),
  /** Other names of the phase that need the formula beside them: "alpha", "body-centred cubic". Lower case. */
  phaseAliases: z.array(z.string()),
  /** Names of the substance in any phase: "iron", "titanium dioxide". Lower case. */
  names: z.array(z.string()),
  /** Names that fix both substance and phase: "graphite", "anatase", "austenite". Lower case. */
  minerals: z.array(z.string()),
  /** Whether the bare formula means this entry. Where no entry of a formula has it, the user is asked. */
  isDefault: z.boolean(),
});
export type CatalogueEntry = z.infer<typeof CatalogueEntry>;
