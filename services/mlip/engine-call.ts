import { join } from 'node:path';
import { z } from 'zod';
import { elementsOf } from '#lib/crystal/structure.ts';
import { Failure, Rejection } from '#lib/errors.ts';
import { type PotentialRun, runPotential } from '#lib/tasks/mlip.ts';
import type { TaskContext } from '#lib/tasks/service.ts';
import type { PotentialEntry } from './entry.ts';
import { d3FunctionalFor, trainedOn } from './theory.ts';

export const WORKER = join(import.meta.dirname, 'engine/worker.py');

/**
 * Past either limit a relaxation is returned as it is, unconverged. A potential can let a cell collapse, and the bonds
 * of a collapsed cell would fill the memory.
 */
const LIMITS = { steps: 300, volumeFactor: 5 };

/**
 * In bohr. Pairs and coordination numbers reach as far as in pw.x. Its triples reach 40 bohr, which costs 15 times as
 * much as 25 and changes silicon, iron and diamond by about 1 meV/atom and 0.05 GPa at most.
 */
const D3_CUTOFFS = { pairs: Math.sqrt(9000), triples: 25, coordination: 40 };

/** A potential whose weights have been found and checked. */
export interface ReadyPotential {
  entry: PotentialEntry;
  weights: string;
  checksum: string;
}

/** One task, as the engine takes it. */
export interface Order {
  job: object;
  context: TaskContext;
}

export type Result = z.infer<typeof runPotential.output>;

export function jobFor(entry: PotentialEntry, { potential: _, dispersion, ...request }: PotentialRun): object {
  const untrained = elementsOf(request.structure).filter((element) => !entry.elements.includes(element));
  if (untrained.length > 0)
    throw new Rejection(`${entry.title} was not trained on ${untrained.join(', ')}. Calculate with DFT alone.`);
  if ((entry.family.name === 'uma') !== (request.domain !== undefined))
    throw new Rejection(`Every UMA model needs a task, and no other potential takes one. This is ${entry.title}.`);
  if (dispersion === 'none') return { ...request, limits: LIMITS };
  const level = trainedOn(entry, request.domain);
  const functional = d3FunctionalFor(level);
  if (!functional) throw new Rejection(`D3 cannot be added to ${entry.title} where it stands in for ${level}.`);
  return { ...request, limits: LIMITS, d3: { damping: dispersion, functional, cutoffs: D3_CUTOFFS } };
}

/** What the engine's `run` returns. */
export const outcomesOf = ({ title }: PotentialEntry): z.ZodType<(Result | Error)[]> =>
  z.array(
    z.union([
      z.object({ value: runPotential.output }).transform(({ value }) => value),
      z
        .object({ failure: z.string() })
        .transform(({ failure }) => new Failure(`${title} gave no result for this structure (${failure}).`)),
    ]),
  );
