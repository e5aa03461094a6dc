import { dot, norm, scale, type Vec3 } from '#lib/crystal/vector.ts';
import type { FileSite } from './file-structure.ts';

/**
 * Starting values above 1 are moments in μB. Up to 1 they are fractions of a valence charge that the file does not
 * state, and parallel ones are only the customary nudge, so they count only where they spell out an order.
 */
export function withStartingMoments(sites: FileSite[], starts: Vec3[]): { sites: FileSite[]; notes: string[] } {
  const largest = starts.reduce((a, b) => (norm(b) > norm(a) ? b : a), [0, 0, 0]);
  if (norm(largest) === 0) return { sites, notes: [] };
  const scaled = (factor: number) => sites.map((site, i) => ({ ...site, moment: scale(starts[i] as Vec3, factor) }));
  if (norm(largest) > 1 + 1e-9) return { sites: scaled(1), notes: [] };
  if (starts.every((start) => dot(start, largest) >= 0.999 * norm(start) * norm(largest)))
    return { sites, notes: ['Its starting magnetisation is a guess that sets no order, and was not kept.'] };
  return {
    sites: scaled(1 / norm(largest)),
    notes: ['Its starting magnetisations give an order but no sizes, so the largest moment is taken as 1 μB.'],
  };
}
