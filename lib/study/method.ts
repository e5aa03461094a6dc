import { z } from 'zod';

export const Protocol = z.enum(['fast', 'balanced', 'precise', 'reference']);
export type Protocol = z.infer<typeof Protocol>;

export const Dispersion = z.enum(['none', 'd3bj', 'd3zero']);
export type Dispersion = z.infer<typeof Dispersion>;

const divisions = z.int().min(1).max(100);
export const KMesh = z.tuple([divisions, divisions, divisions]);
export type KMesh = z.infer<typeof KMesh>;

export const CutoffRy = z.number().min(5).max(500);
export const KSpacing = z.number().min(0.02).max(2);

/** How to calculate. What is left out is chosen by rule, and the report gives the reason. */
export const MethodRequest = z
  .strictObject({
    engine: z.enum(['dft', 'mlip']).describe('pw.x, or the machine-learned potential alone'),
    protocol: Protocol,
    functional: z.string().describe('PBE. Naming it turns the default dispersion correction off'),
    dispersion: Dispersion,
    potential: z.string().describe('auto, or the name of a machine-learned potential'),
    preRelax: z.boolean().describe('whether the potential relaxes the structure before pw.x does'),
    ecutwfc: CutoffRy.describe('wavefunction cutoff, Ry'),
    ecutrho: z.number().min(20).max(6000).describe('density cutoff, Ry'),
    kSpacing: KSpacing.describe('largest distance between k-points, 1/Å with the factor 2π'),
    kMesh: KMesh.describe('Γ-centred mesh on the primitive cell'),
    smearing: z.enum(['marzari-vanderbilt', 'gaussian', 'methfessel-paxton', 'fermi-dirac']),
    degauss: z.number().positive().max(0.2).describe('smearing width, Ry'),
    spin: z
      .enum(['none', 'polarised', 'ferromagnetic'])
      .describe('polarised allows a moment, and leaves its order to the rules'),
    hubbard: z
      .boolean('it is true or false; the values of U cannot be set')
      .describe('whether an oxide or fluoride gets its usual Hubbard U'),
  })
  .partial();
export type MethodRequest = z.infer<typeof MethodRequest>;

/** A request with its defaults filled in. */
export const Method = MethodRequest.required({
  engine: true,
  protocol: true,
  functional: true,
  dispersion: true,
  potential: true,
});
export type Method = z.infer<typeof Method>;

const DISPERSION_SUFFIXES = { none: '', d3bj: '-D3(BJ)', d3zero: '-D3(0)' };

/** "PBE-D3(BJ)", "PBE+U", or with a potential's title in place of the functional, "SevenNet-0-D3(BJ)". */
export function methodName(
  { functional, dispersion }: Pick<Method, 'functional' | 'dispersion'>,
  { hubbard = false } = {},
): string {
  return `${functional}${DISPERSION_SUFFIXES[dispersion]}${hubbard ? '+U' : ''}`;
}
