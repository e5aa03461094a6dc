import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as moyo from '@spglib/moyo-wasm';
import { foldSupercell } from '#lib/crystal/fold.ts';
import { locate } from '#lib/crystal/locate.ts';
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
  triple,
  type Vec3,
} from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';

/** In μB. */
const MOMENT_TOLERANCE = 0.02;
/** In Å. An operation that is found within the symmetry tolerance can miss an atom by a few times that. */
export const MATCH_TOLERANCE = 0.05;

export interface Equivalence {
  /** The smallest cell that repeats the atoms with their moments and constraints, in the frame of the given one. */
  cell: Structure;
  /** Those of `cell` that respect moments and constraints, in its fractional coordinates. */
  operations: Operation[];
  /** For each given atom, a number that equivalent atoms share, and its Wyckoff position in the space group. */
  atoms: { orbit: number; wyckoff: string; siteSymmetry: string }[];
  spaceGroup: string;
}

const positionsOf = ({ sites }: Structure) => sites.map((site) => site.position);
const momentOf = (site: Site): Vec3 => site.moment ?? [0, 0, 0];
const constraintOf = (site: Site) => String(site.fixed ?? [false, false, false]);

function folded(structure: Structure): Structure {
  const kindOf = (site: Site) =>
    `${site.element} ${constraintOf(site)} ${momentOf(site).map((part) => Math.round(part / MOMENT_TOLERANCE) + 0)}`;
  const examples = new Map(structure.sites.map((site) => [kindOf(site), site]));
  const kinds = structure.sites.map((site) => ({ element: kindOf(site), position: site.position }));
  const { lattice, sites } = foldSupercell({ lattice: structure.lattice, sites: kinds }, SYMMETRY_TOLERANCE);
  return { lattice, sites: sites.map(({ element, position }) => ({ ...defined(examples.get(element)), position })) };
}

function datasetOf(cell: Structure) {
  moyo.initSync({
    module: readFileSync(createRequire(import.meta.url).resolve('@spglib/moyo-wasm/moyo_wasm_bg.wasm')),
  });
  const elements = [...new Set(cell.sites.map((site) => site.element))];
  const numbers = cell.sites.map((site) => elements.indexOf(site.element));
  const json = JSON.stringify({ lattice: { basis: cell.lattice.flat() }, positions: positionsOf(cell), numbers });
  return moyo.analyze_cell(json, SYMMETRY_TOLERANCE, 'Standard');
}

/** Without spin-orbit coupling an operation may leave spins as they are, or turn them; time reversal may follow. */
function respects({ lattice, sites }: Structure, rotation: Mat3, images: number[]): boolean {
  const pairs = sites.map((site, atom) => [site, defined(sites[defined(images[atom])])] as const);
  if (pairs.some(([from, to]) => constraintOf(from) !== constraintOf(to))) return false;
  const cartesian = multiply(multiply(inverse(lattice), rotation), lattice);
  const turns = [(moment: Vec3) => moment, (moment: Vec3) => scale(apply(moment, cartesian), determinant(rotation))];
  return turns.some((turn) =>
    [1, -1].some((sign) =>
      pairs.every(([from, to]) => norm(subtract(scale(turn(momentOf(from)), sign), momentOf(to))) < MOMENT_TOLERANCE),
    ),
  );
}

export function equivalenceOf(structure: Structure): Equivalence {
  const cell = folded(structure);
  const dataset = datasetOf(cell);
  const positions = positionsOf(cell);
  const found = dataset.operations
    .map(({ rotation, translation }) => {
      const operation = { rotation: triple((i) => triple((j) => defined(rotation[3 * i + j]))), translation };
      const moved = positions.map((position) => operate(operation, position));
      return { operation, images: locate(moved, positions, cell.lattice, MATCH_TOLERANCE) };
    })
    .filter(({ operation, images }) => respects(cell, operation.rotation, images));

  const multiplicities = new Map(
    moyo.wyckoff_positions(dataset.hall_number).map((each) => [each.letter, each.multiplicity]),
  );
  const inCell = positions.map((_, atom) => ({
    orbit: Math.min(...found.map(({ images }) => defined(images[atom]))),
    wyckoff: `${multiplicities.get(defined(dataset.wyckoffs[atom]))}${dataset.wyckoffs[atom]}`,
    siteSymmetry: defined(dataset.site_symmetry_symbols[atom]),
  }));
  const toCell = multiply(structure.lattice, inverse(cell.lattice));
  const stacked = positionsOf(structure).map((position) => apply(position, toCell));
  // In batches, because the copies of an atom all land on one spot, and each would meet every other.
  const homes = Array.from({ length: Math.ceil(stacked.length / positions.length) }, (_, batch) =>
    locate(
      stacked.slice(batch * positions.length, (batch + 1) * positions.length),
      positions,
      cell.lattice,
      MATCH_TOLERANCE,
    ),
  ).flat();
  return {
    cell,
    operations: found.map(({ operation }) => operation),
    atoms: homes.map((home) => defined(inCell[home])),
    spaceGroup: dataset.hm_symbol.replaceAll(' ', ''),
  };
}
