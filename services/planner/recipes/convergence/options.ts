import { z } from 'zod';
import { CutoffRy, KMesh, KSpacing } from '#lib/study/method.ts';
import { geometryOption } from '../geometry-option.ts';

const scanOf = <T>(value: z.ZodType<T>) => z.array(value).min(2).max(50).optional();

export const options = z
  .strictObject({
    parameter: z
      .enum(['cutoff', 'k-mesh', 'both'])
      .optional()
      .describe('by default, those that have values, else both'),
    cutoffs: scanOf(CutoffRy).describe('wavefunction cutoffs, Ry'),
    kMeshes: scanOf(KMesh).describe('Γ-centred meshes on the primitive cell'),
    kSpacings: scanOf(KSpacing).describe('1/Å with the factor 2π'),
    tolerance: z.number().positive().max(1000).default(1).describe('meV/atom'),
    errorAt: z.array(CutoffRy).default([]).describe('cutoffs of the scan at which to give the error, Ry'),
    geometry: geometryOption,
  })
  .refine(({ kMeshes, kSpacings }) => !(kMeshes && kSpacings), 'give kMeshes or kSpacings, not both')
  .refine(
    ({ parameter, kMeshes, kSpacings }) => !(parameter === 'cutoff' && (kMeshes || kSpacings)),
    'k-points are listed, but only the cutoff is scanned',
  )
  .refine(
    ({ parameter, cutoffs }) => !(parameter === 'k-mesh' && cutoffs),
    'cutoffs are listed, but only the k-mesh is scanned',
  )
  .refine(
    ({ cutoffs, errorAt }) => errorAt.every((cutoff) => cutoffs?.includes(cutoff) && cutoff < Math.max(...cutoffs)),
    'the error can only be given at a cutoff that is listed for the scan, and not at its highest',
  );
