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

/** Resolves `auto` or a name to a potential, without loading it. Only a name can cause a download. */
export const choosePotential = defineTask({
  service,
  verb: 'choose',
  input: z.object({ name: z.string() }),
  output: Potential,
});

/** What UMA is told about a system. `spin` is the multiplicity. */
export const Domain = z.object({
  task: z.enum(['omat', 'oc20', 'odac', 'omol']),
  charge: z.int().optional(),
  spin: z.int().optional(),
});
export type Domain = z.infer<typeof Domain>;

const TheoryRequest = z.object({
  potential: z.string(),
  structure: Structure,
  /** What the method asks for. */
  dispersion: Dispersion,
  /** Of a molecule. By default it is neutral and in its usual spin state. */
  charge: z.int().min(-100).max(100).optional(),
  multiplicity: z.int().min(1).max(100).optional(),
});
export type TheoryRequest = z.infer<typeof TheoryRequest>;

const Theory = z.object({
  domain: Domain.optional(),
  domainReason: z.string().optional(),
  /** The level of theory that the potential stands in for: "PBE", "PBE-D3(BJ)". */
  trainedOn: z.string(),
  /** What is added to the potential, which is nothing where it has dispersion of its own. */
  dispersion: Dispersion,
  reason: z.string(),
});
export type Theory = z.infer<typeof Theory>;

/** How a potential treats one material. Energies can be compared only under one such choice. */
export const chooseTheory = defineTask({ service, verb: 'theory', input: TheoryRequest, output: Theory });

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

const PotentialRun = z.object({
  structure: Structure,
  potential: Potential.pick({ name: true, checksum: true }),
  domain: Domain.optional(),
  dispersion: Dispersion,
  freedom: Freedom,
  pressureGPa: z.number(),
  /** In eV/Å, on each component. */
  forceThreshold: z.number(),
  stressThresholdGPa: z.number(),
});
export type PotentialRun = z.infer<typeof PotentialRun>;

/** Rough figures, which serve only to choose a resource class. */
const CORE_SECONDS_PER_ATOM_STEP = 0.02;
const USUAL_STEPS = 30;

/** Evaluates a structure, or relaxes it keeping its symmetry, its order of sites and its fixed atoms. */
export const runPotential = defineTask({
  service,
  verb: 'run',
  version: 2,
  input: PotentialRun,
  output: Evaluation.extend({
    converged: z.boolean(),
    steps: z.int(),
    cpuSeconds: z.number(),
    device: z.enum(['cpu', 'cuda']),
    /** How many structures started together with it, itself included. */
    batchSize: z.int(),
  }),
  demand: ({ structure, freedom }) => ({
    work: 'mlip',
    coreSeconds: CORE_SECONDS_PER_ATOM_STEP * structure.sites.length * (freedom === 'nothing' ? 1 : USUAL_STEPS),
  }),
});
