import { z } from 'zod';
import { MethodRequest } from './method.ts';

/** Safe as the name of a folder, on every system. */
export const Name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.()+-]{0,63}$/u, 'use up to 64 letters, digits and _ . ( ) + -, with no spaces');

const length = z.number().min(1).max(200);

export const MaterialRequest = z.strictObject({
  name: Name.optional().describe('what answers and folders call it; by default its formula'),
  formula: z.string().optional().describe('a formula or name in the built-in library, or what the file must hold'),
  phase: z.string().optional().describe('such as bcc, rutile or wurtzite'),
  file: z.string().optional().describe('a structure file, relative to the study file'),
  source: z.string().optional().describe('library, oqmd, mp, cod, or another OPTIMADE provider by its id or URL'),
  id: z.string().optional().describe("a database's id, such as mp-149"),
  molecule: z.string().optional().describe('a molecule, by formula or name'),
  smiles: z.string().optional().describe('a molecule, as SMILES'),
  lattice: z
    .strictObject({ a: length, b: length, c: length })
    .partial()
    .optional()
    .describe('lengths of the conventional cell in Å, in place of those of the source'),
});
export type MaterialRequest = z.infer<typeof MaterialRequest>;

export const Step = z.strictObject({
  recipe: z.string(),
  id: Name.optional().describe("names the step's folder, and lets later steps refer to it; by default the recipe"),
  materials: z.array(z.string()).min(1).optional().describe('names of the materials it applies to; by default all'),
  from: z.string().optional().describe('the id of an earlier step, whose final structure this one starts from'),
  method: MethodRequest.optional().describe("changes to the study's method, for this step alone"),
  options: z.record(z.string(), z.unknown()).optional().describe("the recipe's own options"),
});
export type Step = z.infer<typeof Step>;

/** What is asked. Words and YAML both end in one of these. */
export const Study = z.strictObject({
  version: z.literal(1).optional(),
  request: z.string().optional().describe('the question in words, for the record'),
  materials: z.array(MaterialRequest).min(1).max(200),
  method: MethodRequest.optional(),
  steps: z.array(Step).min(1).max(100),
});
export type Study = z.infer<typeof Study>;

/** One phrase of a request in words, and what was made of it. */
export const Understanding = z.object({ phrase: z.string(), meaning: z.string() });
export type Understanding = z.infer<typeof Understanding>;
