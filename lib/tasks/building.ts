import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { ResolvedMaterial } from '../study/material.ts';
import { OPERATIONS, type OperationName, XrdOptions } from '../study/operations.ts';
import { Name } from '../study/study.ts';
import { Attachment, convertFile } from './geometry.ts';
import { defineTask } from './task.ts';

const service = 'geometry';

export const Built = z.object({
  /** Tells it from the others of one operation: "V_O-1", "111-MgO", "fcc". */
  name: Name,
  structure: Structure,
  /** Whole sentences on what it is, for the report. */
  description: z.string(),
});
export type Built = z.infer<typeof Built>;

/** `options` are those of `OPERATIONS[operation]`. */
export const buildStructures = defineTask({
  service,
  verb: 'build',
  version: 1,
  input: z.object({
    structure: Structure,
    operation: z.enum(Object.keys(OPERATIONS) as OperationName[]),
    options: z.unknown(),
  }),
  output: z.array(Built).min(1),
});

/** A molecule in a box, from a formula, a name or SMILES. With `smiles`, the text is taken as nothing else. */
export const buildMolecule = defineTask({
  service,
  verb: 'molecule',
  version: 1,
  input: z.object({ text: z.string(), smiles: z.boolean() }),
  output: ResolvedMaterial,
});

export const XrdPattern = z.object({
  /** In Å. */
  wavelength: z.number(),
  /** By angle. Intensities are relative to the strongest, which has 100; indices are those of the conventional cell. */
  peaks: z.array(
    z.object({ twoTheta: z.number(), intensity: z.number(), spacing: z.number(), miller: z.array(z.int()) }),
  ),
});
export type XrdPattern = z.infer<typeof XrdPattern>;

export const diffract = defineTask({
  service,
  verb: 'xrd',
  version: 1,
  input: z.object({ structure: Structure, options: XrdOptions }),
  output: XrdPattern,
});

/** The cell as a file has it, not standardised, after the checks that a study would make. */
export const readCell = defineTask({
  service,
  verb: 'read-cell',
  input: z.object({ attachment: Attachment, phase: z.string().optional() }),
  output: z.object({ structure: Structure, notes: z.array(z.string()) }),
});

/** Writes a structure in the format that the ending of `name` stands for. The notes say what that cannot hold. */
export const writeCell = defineTask({
  service,
  verb: 'write-cell',
  input: z.object({ structure: Structure, name: z.string() }),
  output: convertFile.output,
});
