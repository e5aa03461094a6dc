import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { Vec3 } from '../crystal/vector.ts';
import { FileRef } from '../store/file-store.ts';
import { Evaluation } from './mlip.ts';
import { defineTask } from './task.ts';

const service = 'analyzer';

export const FailureKind = z.enum([
  'scf-not-converged',
  'final-scf-not-converged',
  'ionic-max-steps',
  'bfgs-failed',
  'out-of-walltime',
  's-matrix-not-positive-definite',
  'cholesky',
  'too-many-bands-not-converged',
  'broyden-factorization',
  'charge-is-wrong',
  'dexx-negative',
  'npools-too-high',
  'radial-fft-cell-factor',
  'symmetry-not-orthogonal',
  'too-few-bands',
  'file-error',
  'input-error',
  'killed-by-signal',
  'truncated',
]);
export type FailureKind = z.infer<typeof FailureKind>;

export const Diagnosis = z.object({ failure: FailureKind, cause: z.string(), remedy: z.string() });
export type Diagnosis = z.infer<typeof Diagnosis>;

export const GroundState = Evaluation.extend({
  /** In μB per cell. Absent without spin. */
  magnetization: z.object({ total: z.number(), absolute: z.number() }).optional(),
  fermiEnergy: z.number(),
  /** In eV, over the k-points of this run alone; zero if bands overlap. */
  meshGap: z.number(),
  scfErrorEv: z.number(),
});
export type GroundState = z.infer<typeof GroundState>;

/** Judges a pw.x run by its own output. */
export const readRun = defineTask({
  service,
  verb: 'read',
  version: 1,
  input: z.object({ structure: Structure, log: FileRef, xml: FileRef.optional(), exitCode: z.int() }),
  output: z.union([
    z.object({ diagnosis: Diagnosis, lastGeometry: Structure.optional() }),
    /** A non-self-consistent run has no ground state of its own. */
    z.object({ groundState: GroundState.optional() }),
  ]),
});

/** Per atom: Å^3, eV and GPa. */
export const VolumePoint = z.object({ volume: z.number(), energy: z.number(), pressure: z.number() });
export type VolumePoint = z.infer<typeof VolumePoint>;

const Estimate = z.object({ value: z.number(), uncertainty: z.number() });

export const EquationOfState = z.object({
  volume: Estimate,
  energy: z.number(),
  bulkModulus: Estimate,
  bulkModulusDerivative: Estimate,
  /** How far the computed pressures lie below the slope of the energy, in GPa at the minimum. */
  pulayStress: z.number().optional(),
  largestResidualEv: z.number(),
  curve: z.object({ volumes: z.array(z.number()), energies: z.array(z.number()) }),
});
export type EquationOfState = z.infer<typeof EquationOfState>;

/** Null when the fitted curve has no minimum. */
export const fitEquationOfState = defineTask({
  service,
  verb: 'fit-equation-of-state',
  input: z.object({ points: z.array(VolumePoint).min(3), usePressure: z.boolean() }),
  output: EquationOfState.nullable(),
});

const BandEdge = z.object({ energy: z.number(), k: Vec3, /** Its place among the files. */ run: z.int() });

export const BandEdges = z.object({ valence: BandEdge, conduction: BandEdge, smallestDirectGap: z.number() });
export type BandEdges = z.infer<typeof BandEdges>;

/** The edges of the gap over several runs on one density, or null for a metal. */
export const findBandEdges = defineTask({
  service,
  verb: 'band-edges',
  version: 1,
  input: z.object({ runs: z.array(FileRef).min(1), totalMagnetization: z.number() }),
  output: BandEdges.nullable(),
});

/** Energies in eV, by k-point, spin and band. */
export const readBands = defineTask({
  service,
  verb: 'bands',
  version: 1,
  input: z.object({ xml: FileRef }),
  output: z.array(z.array(z.array(z.number()))),
});

/** States per eV and cell, one list for each spin channel. */
const Spectrum = z.array(z.array(z.number()));

export const DensityOfStates = z.object({
  energies: z.array(z.number()),
  total: Spectrum,
  projections: z.array(z.object({ element: z.string(), orbital: z.string(), states: Spectrum })),
  fermiEnergy: z.number(),
  /** The energy up to which every state was computed. */
  completeBelow: z.number(),
  /** The fraction of the occupied states that the atomic orbitals miss. */
  spilling: z.number(),
});
export type DensityOfStates = z.infer<typeof DensityOfStates>;

export const readDensityOfStates = defineTask({
  service,
  verb: 'density-of-states',
  version: 1,
  input: z.object({ files: z.record(z.string(), FileRef) }),
  output: DensityOfStates,
});
