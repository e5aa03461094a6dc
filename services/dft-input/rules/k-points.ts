import { formatMesh, meshFor } from '#lib/crystal/k-mesh.ts';
import { triple } from '#lib/crystal/vector.ts';
import type { Character } from '#lib/study/material.ts';
import type { KMesh } from '#lib/study/method.ts';
import type { Settings, Situation } from '#lib/tasks/dft-input.ts';
import { PROTOCOLS } from '../protocols.ts';
import { AS_REQUESTED, type Ruling } from './rule.ts';

/** Orthorhombic, tetragonal and cubic. A half-step shift does not suit a threefold axis along c. */
const hasRightAngles = (spaceGroup: number) => (spaceGroup >= 16 && spaceGroup <= 142) || spaceGroup >= 195;

export function kPoints({ structure, symmetry, method }: Situation, character: Character): Ruling<Settings['kPoints']> {
  const ruling = (mesh: KMesh, shifted: boolean, reason: string) => ({
    value: { mesh, shifted },
    shown: `${formatMesh(mesh)}, ${shifted ? 'shifted' : 'Γ-centred'}`,
    reason,
  });
  const within = (spacing: number) => meshFor(structure.lattice, spacing);
  if (method.kMesh) return ruling(method.kMesh, false, AS_REQUESTED);
  if (method.kSpacing)
    return ruling(within(method.kSpacing), false, `The requested spacing of ${method.kSpacing} Å⁻¹.`);

  const { kSpacing } = PROTOCOLS[method.protocol];
  if (character === 'insulator' && kSpacing.shifted && hasRightAngles(symmetry.spaceGroup)) {
    const mesh = within(kSpacing.shifted);
    const even = triple((i) => (mesh[i] === 1 ? 1 : mesh[i] + (mesh[i] % 2)));
    const reason = `A spacing of at most ${kSpacing.shifted} Å⁻¹. Filled bands are smooth, and an even mesh shifted off Γ averages them with the fewest points.`;
    if (!mesh.includes(1)) return ruling(even, true, reason);
  }
  const spacing = kSpacing[character];
  return ruling(
    within(spacing),
    false,
    `A spacing of at most ${spacing} Å⁻¹, which the ${method.protocol} protocol uses for ${character}s.`,
  );
}

/** For densities of states and the search for band edges: never coarser than the SCF's mesh. */
export function denseMesh({ structure, method }: Situation, scf: KMesh): KMesh {
  const mesh = meshFor(structure.lattice, PROTOCOLS[method.protocol].kSpacing.spectrum);
  // An even mesh holds the points on the zone boundary, where band edges often lie.
  return triple((i) => Math.max(scf[i], mesh[i] + (mesh[i] % 2)));
}

/** The last space group of each Laue class, with that class's order. */
const LAUE_ORDERS = [
  [2, 2],
  [15, 4],
  [74, 8],
  [88, 8],
  [142, 16],
  [148, 6],
  [167, 12],
  [176, 12],
  [194, 24],
  [206, 24],
] as const;

export const laueOrder = (spaceGroup: number): number => LAUE_ORDERS.find(([last]) => spaceGroup <= last)?.[1] ?? 48;
