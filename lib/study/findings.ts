import { z } from 'zod';
import { Structure } from '../crystal/structure.ts';
import { FileRef } from '../store/file-store.ts';
import { Answer, Check } from './result.ts';

/** A setting, and why it has its value. */
export const Choice = z.object({ setting: z.string(), value: z.string(), reason: z.string() });
export type Choice = z.infer<typeof Choice>;

const Axis = z.object({
  /** With its unit: "Volume (Å³/atom)". */
  label: z.string(),
  range: z.tuple([z.number(), z.number()]).optional(),
  logarithmic: z.boolean().optional(),
  /** Named positions in place of numbers, each with a line across the plot. */
  ticks: z.array(z.object({ at: z.number(), label: z.string() })).optional(),
  /** Dashed lines across the plot: the Fermi level, a tolerance, a minimum. */
  guides: z.array(z.object({ at: z.number(), label: z.string() })).optional(),
});

export const Plot = z.object({
  /** The stem of its file names. */
  name: z.string(),
  caption: z.string(),
  x: Axis,
  y: Axis,
  /** Series of one name share a colour and a legend entry, but are not joined: all the bands of one spin, say. */
  series: z.array(
    z.object({
      name: z.string(),
      mark: z.enum(['line', 'points', 'line-and-points']),
      x: z.array(z.number()),
      y: z.array(z.number()),
    }),
  ),
});
export type Plot = z.infer<typeof Plot>;

/** Everything that one step found out about one material. Its files are in the folder `<material>/<step>`. */
export const Findings = z.object({
  material: z.string(),
  step: z.string(),
  /** "Equation of state". */
  title: z.string(),
  /** What was asked for comes first. */
  answers: z.array(Answer),
  checks: z.array(Check),
  /** The sentences of the methods paragraph. `[@key]` cites an entry of `CITATIONS`. */
  procedure: z.array(z.string()),
  choices: z.array(Choice),
  plots: z.array(Plot),
  /** The structure that the answers hold for. */
  structure: Structure.optional(),
  /** What that structure is held at, such as a pressure. It qualifies the answers of steps that start from it too. */
  conditions: Answer.shape.at,
  /** Inputs and outputs of its calculations, by path in the study folder. Steps share those that ran once for both. */
  files: z.record(z.string(), FileRef),
  /** Why the step has no answers. */
  failure: z.string().optional(),
});
export type Findings = z.infer<typeof Findings>;
