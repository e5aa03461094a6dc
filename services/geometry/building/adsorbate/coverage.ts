import { reducedLattice } from '#lib/crystal/neighbours.ts';
import { nearestImage } from '#lib/crystal/operations.ts';
import { diagonal } from '#lib/crystal/supercell.ts';
import { apply, cross, inverse, type Mat3, multiply, norm, subtract, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import { surfaceCell } from '../slab/stacking.ts';

const MAX_CELLS = 16;

/** The fewest copies of the cell, and the adsorbates in them, that give the coverage. 0.33 is taken as 1/3. */
export function cellsFor(coverage: number, topAtoms: number): { cells: number; adsorbates: number } {
  const choices = Array.from({ length: MAX_CELLS }, (_, index) => {
    const cells = index + 1;
    const adsorbates = Math.max(1, Math.round(coverage * topAtoms * cells));
    return { cells, adsorbates, miss: Math.abs(adsorbates / (topAtoms * cells) - coverage) };
  });
  const isRounding = ({ miss }: { miss: number }) => miss < Math.min(0.0049, 0.05 * coverage);
  const fit = choices.find(({ miss }) => miss < 1e-9) ?? choices.find(isRounding);
  if (fit) return fit;
  const { cells, adsorbates } = choices.reduce((best, each) => (each.miss < best.miss - 1e-9 ? each : best));
  throw new Rejection(
    `No surface cell up to ${MAX_CELLS} times this one gives a coverage of ${coverage}. The nearest is ${Number((adsorbates / (cells * topAtoms)).toFixed(4))}; or cut a slab with more repeats.`,
  );
}

/** The `count` of the Cartesian `places` that lie far apart: each next one is the farthest from those before it. */
export function spread(places: Vec3[], count: number, lattice: Mat3): Vec3[] {
  if (count === places.length) return places;
  const reduced = reducedLattice(lattice);
  const toReduced = inverse(reduced);
  const steps = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => apply([x, y, z], reduced))));
  const distance = (p: Vec3, q: Vec3) => {
    const near = apply(nearestImage(apply(subtract(p, q), toReduced)), reduced);
    return steps.reduce((least, step) => Math.min(least, norm(subtract(near, step))), Infinity);
  };
  const chosen = [defined(places[0])];
  let gaps = places.map(() => Infinity);
  while (chosen.length < count) {
    gaps = gaps.map((gap, index) => Math.min(gap, distance(defined(places[index]), defined(chosen.at(-1)))));
    const widest = gaps.reduce((most, gap) => Math.max(most, gap));
    chosen.push(defined(places[gaps.findIndex((gap) => gap > widest - 1e-6)]));
  }
  return chosen;
}

/** The matrix of the most compact surface cell that is `cells` times as large, such as c(2×2) or (√3×√3). */
export function compactSurfaceCell(lattice: Mat3, cells: number): Mat3 {
  if (cells === 1) return diagonal([1, 1, 1]);
  const [a, b, c] = lattice;
  const shapes: [Vec3, Vec3][] = [];
  for (let p = 1; p <= cells; p++) {
    for (let q = 0; q < p && cells % p === 0; q++) {
      shapes.push(surfaceCell(apply([p, 0, 0], lattice), apply([q, cells / p, 0], lattice), cross(a, b)));
    }
  }
  // The farthest nearest images, and among those the squarest cell.
  const merit = (shape: Vec3[]) => 1e3 * Math.min(...shape.map(norm)) - Math.max(...shape.map(norm));
  const best = shapes.reduce((most, shape) => (merit(shape) > merit(most) + 1e-4 ? shape : most));
  const matrix = multiply([...best, c], inverse(lattice));
  return triple((i) => triple((j) => Math.round(matrix[i][j]) + 0));
}
