import { foldSupercell } from '#lib/crystal/fold.ts';
import { locate } from '#lib/crystal/locate.ts';
import { bare, MOMENT_TOLERANCE, momentOf } from '#lib/crystal/moments.ts';
import { datasetOf, rowsOf } from '#lib/crystal/moyo.ts';
import { type Operation, operate } from '#lib/crystal/operations.ts';
import type { Site, Structure } from '#lib/crystal/structure.ts';
import { SYMMETRY_TOLERANCE } from '#lib/crystal/symmetry.ts';
import {
  apply,
  determinant,
  inverse,
  type Mat3,
  multiply,
  norm,
  scale,
  subtract,
  type Vec3,
} from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';

/** In Å. An operation that is found within the symmetry tolerance can miss an atom by a few times that. */
export const MATCH_TOLERANCE = 0.05;

export interface Equivalence {
  /** The smallest cell that repeats the atoms with their moments and constraints, in the frame of the given one. */
  cell: Structure;
  /** Those of `cell` that respect moments and constraints. Cartesian. */
  operations: Operation[];
  /** For each given atom, a number that equivalent atoms share, and its Wyckoff position in the space group. */
  atoms: { orbit: number; wyckoff: string; siteSymmetry: string }[];
  spaceGroup: string;
}

const positionsOf = ({ sites }: Structure) => sites.map((site) => site.position);
const constraintOf = (site: Site) => String(site.fixed ?? [false, false, false]);

const cartesian = ({ rotation, translation }: Operation, lattice: Mat3): Operation => ({
  rotation: multiply(multiply(inverse(lattice), rotation), lattice),
  translation: apply(translation, lattice),
});

/** Without spin-orbit coupling an operation may leave spins as they are, or turn them; time reversal may follow. */
function respects({ sites }: Structure, rotation: Mat3, images: number[]): boolean {
  if (images.includes(-1)) return false;
  const pairs = sites.map((site, atom) => [site, defined(sites[defined(images[atom])])] as const);
  if (pairs.some(([from, to]) => constraintOf(from) !== constraintOf(to))) return false;
  const turns = [(moment: Vec3) => moment, (moment: Vec3) => scale(apply(moment, rotation), determinant(rotation))];
  return turns.some((turn) =>
    [1, -1].some((sign) =>
      pairs.every(
        ([from, to]) => norm(subtract(scale(turn(momentOf(from)), sign), momentOf(to))) < 2 * MOMENT_TOLERANCE,
      ),
    ),
  );
}

/** The atom of `cell` that each atom of one of its supercells is a copy of. */
function homesIn(cell: Structure, structure: Structure): number[] {
  const toCell = multiply(structure.lattice, inverse(cell.lattice));
  const [stacked, size] = [positionsOf(structure).map((position) => apply(position, toCell)), cell.sites.length];
  // In batches, because the copies of an atom all land on one spot, and each would meet every other.
  return Array.from({ length: stacked.length / size }, (_, batch) =>
    locate(stacked.slice(batch * size, (batch + 1) * size), positionsOf(cell), cell.lattice, MATCH_TOLERANCE),
  ).flat();
}

export function equivalenceOf(structure: Structure): Equivalence {
  const cell = foldSupercell(structure, SYMMETRY_TOLERANCE);
  // The bare atoms' operations include those that swap up and down. A large magnetic cell does without them.
  const ofAtoms = datasetOf(bare(cell), SYMMETRY_TOLERANCE);
  const { dataset } = ofAtoms.cell.sites.length === cell.sites.length ? ofAtoms : datasetOf(cell, SYMMETRY_TOLERANCE);
  const positions = positionsOf(cell);
  const found = dataset.operations
    .map(({ rotation, translation }) => {
      const operation = { rotation: rowsOf(rotation), translation };
      const moved = positions.map((position) => operate(operation, position));
      return {
        operation: cartesian(operation, cell.lattice),
        images: locate(moved, positions, cell.lattice, MATCH_TOLERANCE),
      };
    })
    .filter(({ operation, images }) => respects(cell, operation.rotation, images));

  const orbitSizes = Map.groupBy(dataset.orbits, Number);
  const perConventional = dataset.std_cell.positions.length / positions.length;
  const inCell = positions.map((_, atom) => ({
    orbit: Math.min(...found.map(({ images }) => defined(images[atom]))),
    wyckoff: `${Math.round(defined(orbitSizes.get(defined(dataset.orbits[atom]))).length * perConventional)}${dataset.wyckoffs[atom]}`,
    siteSymmetry: defined(dataset.site_symmetry_symbols[atom]),
  }));
  return {
    cell,
    operations: found.map(({ operation }) => operation),
    atoms: homesIn(cell, structure).map((home) => defined(inCell[home])),
    spaceGroup: dataset.hm_symbol.replaceAll(' ', ''),
  };
}
