import { defined } from '../errors.ts';
import type { SymmetrySummary } from '../study/material.ts';
import { rightHanded } from './handedness.ts';
import { type CellParameters, latticeFrom, parametersOf } from './lattice.ts';
import { onLattice } from './moments.ts';
import { analyseSymmetry, operationsOf } from './moyo.ts';
import { wrapped } from './operations.ts';
import { inPreferredSetting, sortedSites } from './standard-setting.ts';
import { elementsOf, type Site, type Structure } from './structure.ts';
import { apply, determinant, inverse, type Mat3, multiply, trace, triple } from './vector.ts';

/** In Å. It absorbs coordinates rounded to four digits, and leaves a distortion of 0.01 Å standing. */
export const SYMMETRY_TOLERANCE = 0.003;

export interface StandardCells {
  symmetry: SymmetrySummary;
  conventional: Structure;
  primitive: Structure;
}

// biome-ignore format: one matrix to a line
/** Primitive vectors in fractions of the conventional ones, by centring: Togo et al., STAM Methods 4, 2384822 (2024). */
const PRIMITIVE_VECTORS: Record<string, Mat3> = {
  P: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  A: [[1, 0, 0], [0, 1 / 2, 1 / 2], [0, -1 / 2, 1 / 2]],
  C: [[1 / 2, -1 / 2, 0], [1 / 2, 1 / 2, 0], [0, 0, 1]],
  I: [[-1 / 2, 1 / 2, 1 / 2], [1 / 2, -1 / 2, 1 / 2], [1 / 2, 1 / 2, -1 / 2]],
  F: [[0, 1 / 2, 1 / 2], [1 / 2, 0, 1 / 2], [1 / 2, 1 / 2, 0]],
  R: [[2 / 3, 1 / 3, 1 / 3], [-1 / 3, 1 / 3, 1 / 3], [-1 / 3, -2 / 3, 1 / 3]],
};

/** Drops the noise of arithmetic, which would give equal crystals different cache keys. */
const rounded = (value: number, digits = 12) => Number(value.toFixed(digits)) + 0;
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The axes of the conventional cell that a space group makes equal. */
export function equalAxes(spaceGroup: number): ('a' | 'b' | 'c')[] {
  if (spaceGroup >= 195) return ['a', 'b', 'c'];
  return spaceGroup >= 75 ? ['a', 'b'] : [];
}

function idealParameters(lattice: Mat3, spaceGroup: number): CellParameters {
  const cell = parametersOf(lattice);
  const equal = equalAxes(spaceGroup);
  const length = (axis: 'a' | 'b' | 'c') =>
    rounded(equal.includes(axis) ? mean(equal.map((each) => cell[each])) : cell[axis], 9);
  const fixedGamma = spaceGroup >= 143 && spaceGroup <= 194 ? 120 : 90;
  return {
    a: length('a'),
    b: length('b'),
    c: length('c'),
    alpha: spaceGroup <= 2 ? rounded(cell.alpha, 9) : 90,
    beta: spaceGroup <= 15 ? rounded(cell.beta, 9) : 90,
    gamma: spaceGroup <= 2 ? rounded(cell.gamma, 9) : fixedGamma,
  };
}

function primitiveOf(conventional: Structure, centring: string): Structure {
  const vectors = defined(PRIMITIVE_VECTORS[centring]);
  const toPrimitive = inverse(vectors);
  const lattice = multiply(vectors, conventional.lattice);
  const sorted = sortedSites(
    conventional.sites.map((site) => ({ ...site, position: wrapped(apply(site.position, toPrimitive)) })),
    elementsOf(conventional),
  );
  // Sorting puts the copies that the centring made of an atom side by side.
  const copies = Math.round(1 / determinant(vectors));
  return {
    lattice: triple((i) => triple((j) => rounded(lattice[i][j]))),
    sites: sorted
      .filter((_, index) => index % copies === 0)
      .map(
        ({ moment, ...site }): Site => ({
          ...site,
          position: triple((i) => rounded(site.position[i])),
          ...(moment && { moment: triple((i) => rounded(moment[i], 6)) }),
        }),
      ),
  };
}

/**
 * The standard cells, exactly symmetric and right-handed, with a along x and b in the xy plane: pw.x looks only for
 * rotations about such axes. Sites are grouped by element, in the order of `elements`. Moments and
 * constraints turn with the lattice, and atoms that differ in them are not equivalent.
 */
export function standardise(
  structure: Structure,
  elements = elementsOf(structure),
  tolerance = SYMMETRY_TOLERANCE,
): StandardCells {
  const { spaceGroup, symbol, standard, wyckoffFreedom } = analyseSymmetry(rightHanded(structure), tolerance);
  const found = rightHanded(standard);
  const ideal = onLattice(found, latticeFrom(idealParameters(found.lattice, spaceGroup)));
  const preferred = inPreferredSetting(ideal, spaceGroup, elements);
  const parameters = idealParameters(preferred.lattice, spaceGroup);
  const conventional = onLattice(preferred, latticeFrom(parameters));

  // The dimension of a representation's invariant subspace is the mean of its character.
  const rotations = operationsOf(spaceGroup).map((each) => each.rotation);
  const freeStrains = Math.round(mean(rotations.map((r) => (trace(r) ** 2 + trace(multiply(r, r))) / 2)));
  const rigidTranslations = Math.round(mean(rotations.map(trace)));
  const freeCoordinates = wyckoffFreedom.reduce((sum, free) => sum + free, 0) - rigidTranslations;
  return {
    symmetry: {
      spaceGroup,
      symbol,
      tolerance,
      conventional: parameters,
      freeStrains,
      freeCoordinates,
    },
    conventional,
    primitive: primitiveOf(conventional, symbol.charAt(0)),
  };
}
