import { z } from 'zod';
import { volumeOf } from './lattice.ts';
import { Mat3, scale, triple, Vec3 } from './vector.ts';

export const Site = z.object({
  element: z.string(),
  /** Fractional coordinates. */
  position: Vec3,
  /** Directions in which a relaxation may not move this atom. */
  fixed: z.tuple([z.boolean(), z.boolean(), z.boolean()]).optional(),
  /** The magnetic moment, Cartesian, in μB. It turns with the lattice. */
  moment: Vec3.optional(),
  /** The name that its source gave it, such as "Fe1". */
  label: z.string().optional(),
});
export type Site = z.infer<typeof Site>;

/** An ordered periodic structure. The lattice has one vector per row, in Å. */
export const Structure = z.object({ lattice: Mat3, sites: z.array(Site).min(1) });
export type Structure = z.infer<typeof Structure>;

export const volumePerAtom = ({ lattice, sites }: Structure): number => volumeOf(lattice) / sites.length;

/** The distinct elements, in order of first appearance. */
export const elementsOf = ({ sites }: Structure): string[] => [...new Set(sites.map((site) => site.element))];

/** The label as one word that means nothing special in any file format. */
export const plainLabel = ({ element, label }: Site): string | undefined =>
  label
    ?.replace(/[^\w.+()-]/g, '_')
    .replace(/^(?![a-z])|^(?=(data|loop|save|stop|global)_)/i, element)
    .slice(0, 40);

export function withVolume(structure: Structure, volume: number): Structure {
  const factor = Math.cbrt(volume / volumeOf(structure.lattice));
  return { ...structure, lattice: triple((i) => scale(structure.lattice[i], factor)) };
}
