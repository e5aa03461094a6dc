import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { Vec3 } from '../crystal/vector.ts';
import { Namelist, PseudoFile, PwInput } from '../qe/pw-input.ts';
import { Choice } from '../study/findings.ts';
import { Character, KnownTraits, SymmetrySummary } from '../study/material.ts';
import { Dispersion, KMesh, Method } from '../study/method.ts';
import { FailureKind } from './analyzer.ts';
import { Freedom } from './mlip.ts';
import { defineTask } from './task.ts';

const service = 'dft-input';

/** What the result rests on: energies, how the pressure changes, a stress taken at face value, or the magnetic moment. */
export const Purpose = z.enum(['energy', 'pressure', 'stress', 'magnetization']);
export type Purpose = z.infer<typeof Purpose>;

export const Situation = z.object({
  structure: Structure,
  symmetry: SymmetrySummary,
  known: KnownTraits,
  /** What a calculation showed, when that contradicted the first guess. */
  observed: Character.optional(),
  method: Method,
  purpose: Purpose,
});
export type Situation = z.infer<typeof Situation>;

/** All that is held fixed across the calculations of one comparison. Energies are in Ry, as pw.x takes them. */
export const Settings = z.object({
  /** "PBE+U-D3(BJ)". */
  methodName: z.string(),
  pseudopotentials: z.record(z.string(), PseudoFile),
  ecutwfc: z.number(),
  ecutrho: z.number(),
  dispersion: Dispersion,
  hubbard: PwInput.shape.hubbard,
  character: Character,
  smearing: z.string(),
  degauss: z.number(),
  kPoints: z.object({ mesh: KMesh, shifted: z.boolean() }),
  /** For non-self-consistent runs that sample the whole zone. */
  denseMesh: KMesh,
  /** Of the Laue group. */
  symmetryOrder: z.int(),
  electrons: z.number(),
  bands: z.int(),
  /** As a fraction of each element's valence charge. Absent without spin. */
  startingMagnetization: z.record(z.string(), z.number()).optional(),
  thresholds: z.object({
    scf: z.number(),
    /** What a relaxation tightens it to as it closes in. */
    finalScf: z.number(),
    energy: z.number(),
    forceEvPerAngstrom: z.number(),
    stressGPa: z.number(),
  }),
  /** How the SCF is steered. These change the path to the result, never the result. */
  solver: Namelist,
});
export type Settings = z.infer<typeof Settings>;

export const chooseSettings = defineTask({
  service,
  verb: 'choose',
  input: Situation,
  output: z.object({
    settings: Settings,
    choices: z.array(Choice),
    /** Sentences for the methods paragraph, by topic. */
    description: z.record(z.enum(['functional', 'pseudopotentials', 'cutoffs', 'mesh', 'smearing']), z.string()),
    /** A rough guess at one SCF calculation. */
    coreSeconds: z.number(),
  }),
});

export const Calculation = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ground-state'), freedom: Freedom, pressureGPa: z.number(), warm: z.boolean() }),
  z.object({ kind: z.literal('k-list'), kPoints: z.array(Vec3), aboveFermiEv: z.number() }),
  z.object({ kind: z.literal('dense-mesh'), aboveFermiEv: z.number(), forProjection: z.boolean() }),
]);
export type Calculation = z.infer<typeof Calculation>;

export const composeInput = defineTask({
  service,
  verb: 'compose',
  input: z.object({ structure: Structure, settings: Settings, calculation: Calculation }),
  output: z.object({ input: PwInput, irreducibleKPoints: z.int(), coreSeconds: z.number() }),
});

export type PwOrder = z.infer<typeof composeInput.input>;

/** The next thing to try on a failed input, or null when nothing is left. */
export const proposeRemedy = defineTask({
  service,
  verb: 'remedy',
  input: z.object({ input: PwInput, failure: FailureKind, timesSeen: z.int(), lastGeometry: Structure.optional() }),
  output: z.object({ input: PwInput, description: z.string() }).nullable(),
});
