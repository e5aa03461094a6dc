import { z } from 'zod';
import { elementOf } from '#lib/crystal/elements.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { SYMMETRY_TOLERANCE } from '#lib/crystal/symmetry.ts';
import { Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { PythonWorkers } from '#lib/python/bridge.ts';
import type { BandPath } from '#lib/tasks/geometry.ts';

const SeekpathReply = z.object({
  points: z.record(z.string(), Vec3),
  path: z.array(z.tuple([z.string(), z.string()])),
});

const GREEK: Record<string, string> = { GAMMA: 'Γ', DELTA: 'Δ', LAMBDA: 'Λ', SIGMA: 'Σ' };

/** SIGMA_0 becomes Σ₀. */
function inUnicode(label: string): string {
  const [letter = '', index = ''] = label.split('_');
  return (GREEK[letter] ?? letter) + index.replace(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'.charAt(Number(digit)));
}

/** The path of Hinuma et al., Comput. Mater. Sci. 128, 140 (2017). */
export async function bandPathOf(
  { lattice, sites }: Structure,
  python: PythonWorkers,
  signal: AbortSignal,
): Promise<BandPath> {
  const cell = [lattice, sites.map((site) => site.position), sites.map((site) => elementOf(site.element).number)];
  const { points, path } = await python.call(
    'band_path',
    { cell, tolerance: SYMMETRY_TOLERANCE },
    SeekpathReply,
    signal,
  );
  return {
    segments: path.map(([from, to]) => ({
      from: inUnicode(from),
      to: inUnicode(to),
      start: defined(points[from]),
      end: defined(points[to]),
    })),
  };
}
