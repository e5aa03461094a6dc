import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { Mat3, Vec3 } from '../crystal/vector.ts';
import { Dispersion } from '../study/method.ts';
import { defineTask } from './task.ts';

const service = 'mlip';

export const Potential = z.object({
  /** What a study pins: "sevennet-0". */
  name: z.string(),
  /** What a report prints: "SevenNet-0". */
  title: z.string(),
  /** Its key in `CITATIONS`. */
  citation: z.string(),
  /** Of the weights. */
  checksum: z.string(),
  /** The elements it was trained on. */
  elements: z.array(z.string()),
});
export type Potential = z.infer<typeof Potential>;

/** Resolves `auto` or a name to a usable potential, without loading it. */
export const choosePotential = defineTask({
  service,
  verb: 'choose',
  input: z.object({ name: z.string() }),
  output: Potential,
});

/** What a relaxation may change: nothing, the positions, also the shape at fixed volume, or the whole cell too. */
export const Freedom = z.enum(['nothing', 'positions', 'shape', 'cell']);
export type Freedom = z.infer<typeof Freedom>;

/** A structure with what an engine found for it. */
export const Evaluation = z.object({
  structure: Structure,
  /** In eV per cell. */
  energy: z.number(),
  /** Cartesian, in eV/Å. */
  forces: z.array(Vec3),
  /** In GPa, positive under tension: the pressure is minus a third of the trace. */
  stress: Mat3,
});
export type Evaluation = z.infer<typeof Evaluation>;

/** Evaluates a structure, or relaxes it keeping its symmetry, its order of sites and its fixed atoms. */
export const runPotential = defineTask({
  service,
  verb: 'run',
  version: 1,
  input: z.object({
    structure: Structure,
    potential: Potential.pick({ name: true, checksum: true }),
    dispersion: Dispersion,
    freedom: Freedom,
    pressureGPa: z.number(),
    /** In eV/Å, on each component. */
    forceThreshold: z.number(),
    stressThresholdGPa: z.number(),
  }),
  output: Evaluation.extend({ converged: z.boolean(), steps: z.int(), cpuSeconds: z.number() }),
});
