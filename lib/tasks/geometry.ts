import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { Vec3 } from '../crystal/vector.ts';
import { FileRef } from '../store/file-store.ts';
import { CatalogueEntry, ResolvedMaterial, SymmetrySummary } from '../study/material.ts';
import { MaterialRequest } from '../study/study.ts';
import { defineTask } from './task.ts';

const service = 'geometry';

/** A user's file. The name is the last part of its path. */
export const Attachment = z.object({ name: z.string(), ref: FileRef });
export type Attachment = z.infer<typeof Attachment>;

const LibraryRequest = MaterialRequest.pick({ formula: true, phase: true, lattice: true });

export const listCatalogue = defineTask({
  service,
  verb: 'catalogue',
  input: z.object({}),
  output: z.array(CatalogueEntry),
});

/** Looks a material up in the built-in library or a database, or builds it on a prototype. */
export const findMaterial = defineTask({
  service,
  verb: 'find',
  input: MaterialRequest.pick({ formula: true, phase: true, lattice: true, source: true, id: true }),
  output: ResolvedMaterial,
});

/** Reads a material from a file, and refuses it if it is not the formula or phase named with it. */
export const readMaterial = defineTask({
  service,
  verb: 'read',
  version: 3,
  input: LibraryRequest.extend({ attachment: Attachment }),
  output: ResolvedMaterial,
});

/** The cell as a file has it, whether or not it can be calculated. */
export const FileDescription = z.object({
  /** Reduced. With partial occupancies it may have fractional amounts, which are then those of the cell. */
  formula: z.string(),
  /** Positions in the cell. Elements that share one count once. */
  sites: z.int(),
  /** In Å^3. */
  volume: z.number(),
  /** At 0.01 Å. */
  spaceGroup: z.int(),
  ordered: z.boolean(),
  /** As the file writes it, and only where it differs from the sites. */
  declaredFormula: z.string().optional(),
});
export type FileDescription = z.infer<typeof FileDescription>;

export const describeFile = defineTask({
  service,
  verb: 'info',
  input: z.object({ attachment: Attachment }),
  output: FileDescription,
});

/** Many files at once. They travel in the task, since storing each would take longer than reading it. */
export const describeFiles = defineTask({
  service,
  verb: 'info-many',
  input: z.array(z.object({ name: z.string(), base64: z.string() })),
  output: z.array(z.union([FileDescription, z.object({ status: z.enum(['rejected', 'failed']), reason: z.string() })])),
});

/** Writes the cell as the file has it, in the format that the ending of `name` stands for. */
export const convertFile = defineTask({
  service,
  verb: 'convert',
  input: z.object({ attachment: Attachment, name: z.string() }),
  output: z.object({ ref: FileRef, /** What the new file cannot hold, as sentences. */ notes: z.array(z.string()) }),
});

export const findSymmetry = defineTask({ service, verb: 'symmetry', input: Structure, output: SymmetrySummary });

export const BandPath = z.object({
  /** Straight pieces, in fractions of the reciprocal vectors of the cell that was given. Labels are Unicode: Γ, Σ₀. */
  segments: z.array(z.object({ from: z.string(), to: z.string(), start: Vec3, end: Vec3 })),
});
export type BandPath = z.infer<typeof BandPath>;

export const findBandPath = defineTask({ service, verb: 'band-path', version: 1, input: Structure, output: BandPath });
