import { gcd } from './integers.ts';
import { apply, dot, inverse, type Mat3, norm, scale, subtract, transpose, triple, type Vec3 } from './vector.ts';

export const coprime = (indices: Vec3): Vec3 => triple((i) => indices[i] / indices.reduce(gcd, 0) + 0);

/** The Cartesian normal of a family of planes. Its length is one over their spacing. */
export const normalOf = (miller: Vec3, axes: Mat3): Vec3 => apply(miller, transpose(inverse(axes)));

/** Orders equivalent indices as tables print them: fewest bars, then h ≥ k ≥ l where symmetry allows. */
export function byCustom(a: Vec3, b: Vec3): number {
  const bars = (indices: Vec3) => indices.filter((index) => index < 0).length;
  return bars(a) - bars(b) || b[0] - a[0] || b[1] - a[1] || b[2] - a[2];
}

/** Every index triple within ±`limits`, but for 000. */
export function indicesUpTo(limits: Vec3): Vec3[] {
  const [hs, ks, ls] = triple((i) => Array.from({ length: 2 * limits[i] + 1 }, (_, step) => step - limits[i]));
  return hs.flatMap((h) => ks.flatMap((k) => ls.map((l): Vec3 => [h, k, l]))).filter((each) => each.some(Boolean));
}

/** One of each family of facets that Cartesian `rotations` or turning the slab over make equal, the lowest first. */
export function distinctFacets(maxIndex: number, axes: Mat3, rotations: Mat3[]): Vec3[] {
  const seen = new Set<string>();
  const facets = indicesUpTo([maxIndex, maxIndex, maxIndex])
    .sort(byCustom)
    .filter((miller) => {
      if (miller.reduce(gcd, 0) !== 1 || seen.has(miller.join())) return false;
      for (const rotation of rotations) {
        const normal = apply(normalOf(miller, axes), rotation);
        for (const sign of [1, -1]) seen.add(axes.map((axis) => Math.round(sign * dot(axis, normal))).join());
      }
      return true;
    });
  return facets.sort((a, b) => dot(a, a) - dot(b, b));
}

/** The shortest two vectors of a plane lattice, by Lagrange-Gauss steps, at 90° to 120° to each other. */
export function reducedPair(first: Vec3, second: Vec3): [Vec3, Vec3] {
  const rest = subtract(second, scale(first, Math.round(dot(first, second) / dot(first, first))));
  if (norm(rest) < norm(first) - 1e-6) return reducedPair(rest, first);
  return [first, dot(first, rest) > 1e-6 ? scale(rest, -1) : rest];
}
