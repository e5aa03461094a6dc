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

/** Looks a material up in the built-in library. */
export const findMaterial = defineTask({
  service,
  verb: 'find',
  input: LibraryRequest.required({ formula: true }),
  output: ResolvedMaterial,
});

/** Reads a material from a file, and refuses it if it is not the formula or phase named with it. */
export const readMaterial = defineTask({
  service,
  verb: 'read',
  version: 1,
  input: LibraryRequest.extend({ attachment: Attachment }),
  output: ResolvedMaterial,
});

export const findSymmetry = defineTask({ service, verb: 'symmetry', input: Structure, output: SymmetrySummary });

export const BandPath = z.object({
  /** Straight pieces, in fractions of the reciprocal vectors of the cell that was given. Labels are Unicode: Γ, Σ₀. */
  segments: z.array(z.object({ from: z.string(), to: z.string(), start: Vec3, end: Vec3 })),
});
export type BandPath = z.infer<typeof BandPath>;

export const findBandPath = defineTask({ service, verb: 'band-path', version: 1, input: Structure, output: BandPath });
