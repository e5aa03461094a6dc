import { reducedLattice } from '#lib/crystal/neighbours.ts';
import { determinant, dot, inverse, type Mat3, multiply, scale, triple } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';

export interface Sublattice {
  host: string;
  /** How many sites it has in one cell. */
  sites: number;
  fractions: [species: string, fraction: number][];
}

export const MAX_SQS_SITES = 500;
/** By default: the mixed sites aimed for, the sites in all that this aim may cost, and the most that fractions may. */
const [ENOUGH_MIXED, AFFORDABLE, LARGEST] = [32, 100, 200];
/** So that 0.333 is a third. */
export const FRACTION_TOLERANCE = 0.0005;

/** The whole numbers of atoms nearest to the fractions, by largest remainders, with at least one of each if there is room. */
export function countsIn(cells: number, { sites, fractions }: Sublattice): number[] {
  const shares = fractions.map(([, fraction]) => ({ exact: fraction * sites * cells, count: 0 }));
  const need = ({ exact, count }: (typeof shares)[number]) => (count === 0 ? Infinity : exact - count);
  for (let left = sites * cells; left > 0; left--)
    shares.reduce((most, share) => (need(share) > need(most) ? share : most)).count += 1;
  return shares.map(({ count }) => count);
}

function missOf(cells: number, sublattices: Sublattice[]): number {
  const misses = sublattices.flatMap((each) =>
    countsIn(cells, each).map((count, index) =>
      count === 0 ? 1 : Math.abs(count / (each.sites * cells) - (each.fractions[index]?.[1] ?? 0)),
    ),
  );
  return Math.max(...misses);
}

/** "Ni 0.75 (24 of 32), Cu 0.25 (8 of 32) on the Ni sites" */
export const describeFilling = (cells: number, sublattices: Sublattice[]): string =>
  sublattices
    .map((each) => {
      const total = each.sites * cells;
      const parts = countsIn(cells, each).map(
        (count, index) => `${each.fractions[index]?.[0]} ${Number((count / total).toFixed(4))} (${count} of ${total})`,
      );
      return `${parts.join(', ')} on the ${each.host} sites`;
    })
    .join('; ');

export function refuseMisfit(cells: number, sublattices: Sublattice[], where: string): void {
  if (missOf(cells, sublattices) <= FRACTION_TOLERANCE) return;
  throw new Rejection(
    `The fractions do not give whole atoms in ${where}. The nearest that fit are ${describeFilling(cells, sublattices)}. Ask for those, or for another supercell.`,
  );
}

/** How many cells of `atoms` sites to use: the fewest that fit the fractions and have enough mixed sites. */
export function defaultCells(atoms: number, sublattices: Sublattice[]): number {
  const sizes = Array.from({ length: Math.max(1, Math.floor(LARGEST / atoms)) }, (_, index) => index + 1);
  const fitting = sizes.filter((cells) => missOf(cells, sublattices) <= FRACTION_TOLERANCE);
  const mixed = sublattices.reduce((sum, { sites, fractions }) => sum + (fractions.length > 1 ? sites : 0), 0);
  const affordable = fitting.filter((cells) => cells * atoms <= AFFORDABLE);
  const cells =
    affordable.find((each) => each * mixed >= ENOUGH_MIXED) ??
    affordable.at(-1) ??
    fitting[0] ??
    sizes.reduce((best, each) => (missOf(each, sublattices) < missOf(best, sublattices) - 1e-9 ? each : best));
  refuseMisfit(cells, sublattices, `any cell of up to ${Math.max(atoms, LARGEST)} sites`);
  return cells;
}

/** The matrices of the `count` most compact supercells of different shape, from all Hermite normal forms. */
export function compactSupercells(lattice: Mat3, cells: number, count: number): Mat3[] {
  const upTo = (end: number) => Array.from({ length: end }, (_, index) => index);
  const divisorsOf = (whole: number) => upTo(whole + 1).filter((each) => whole % each === 0);
  const shapes = new Map<string, { size: number; vectors: Mat3 }>();
  for (const a of divisorsOf(cells)) {
    for (const c of divisorsOf(cells / a)) {
      for (const [b, d, e] of upTo(a).flatMap((b) => upTo(a).flatMap((d) => upTo(c).map((e) => [b, d, e] as const)))) {
        const vectors = reducedLattice(
          multiply(
            [
              [a, 0, 0],
              [b, c, 0],
              [d, e, cells / a / c],
            ],
            lattice,
          ),
        );
        const squares = vectors.map((vector) => dot(vector, vector)).sort((p, q) => p - q);
        const key = squares.map((square) => square.toFixed(3)).join();
        if (!shapes.has(key))
          shapes.set(key, { size: Number(squares.reduce((sum, square) => sum + square).toFixed(3)), vectors });
      }
    }
  }
  return [...shapes.values()]
    .sort((p, q) => p.size - q.size)
    .slice(0, count)
    .map(({ vectors }) => {
      const matrix = multiply(vectors, inverse(lattice));
      return triple((i) =>
        scale(
          triple((j) => Math.round(matrix[i][j])),
          Math.sign(determinant(matrix)),
        ),
      );
    });
}
