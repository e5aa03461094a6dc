import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as bindings from '@spglib/moyo-wasm';
import { defined, Failure, messageOf } from '../errors.ts';
import { elementOf } from './elements.ts';
import { foldSupercell } from './fold.ts';
import { LARGEST_ORBIT, landmarkOrbit } from './landmark.ts';
import { locate } from './locate.ts';
import { kindsOf, turnedSite } from './moments.ts';
import { type Operation, operate } from './operations.ts';
import type { Structure } from './structure.ts';
import { type Mat3, triple } from './vector.ts';

/** What moyo finds. The standard setting has hexagonal axes, unique axis b, and origin choice 2. */
export interface SymmetryAnalysis {
  spaceGroup: number;
  symbol: string;
  /** The conventional cell in the standard setting. Its positions are symmetrised, its lattice is not. */
  standard: Structure;
  /** For each set of equivalent atoms, how many coordinates its Wyckoff position leaves free. */
  wyckoffFreedom: number[];
}

/** Up to this many atoms, moyo's own search for the primitive cell is quick. */
const LARGE_CELL = 64;
/** In Å: more than symmetrising moves an atom, and less than half of any bond. */
const SAME_ATOM = 0.24;

let loaded = false;

function moyo(): typeof bindings {
  if (!loaded) {
    const path = createRequire(import.meta.url).resolve('@spglib/moyo-wasm/moyo_wasm_bg.wasm');
    bindings.initSync({ module: readFileSync(path) });
    loaded = true;
  }
  return bindings;
}

/** moyo stores matrices by column and acts on columns, so its flat lists are the rows of our row convention. */
export const rowsOf = (flat: number[]): Mat3 => triple((i) => triple((j) => defined(flat[3 * i + j])));

function search({ lattice, sites }: Structure, numbers: number[], tolerance: number): bindings.MoyoDataset {
  const cell = { lattice: { basis: lattice.flat() }, positions: sites.map((site) => site.position), numbers };
  try {
    return moyo().analyze_cell(JSON.stringify(cell), tolerance, 'Standard');
  } catch (error) {
    throw new Failure(`The symmetry search failed (${messageOf(error)}). Check the cell and the positions.`);
  }
}

function latticeRotations(lattice: Mat3, tolerance: number): Mat3[] {
  const { operations } = search({ lattice, sites: [{ element: 'H', position: [0, 0, 0] }] }, [1], tolerance);
  return operations.map(({ rotation }) => rowsOf(rotation));
}

/** moyo's result for the structure or a smaller cell of it. Moments and constraints tell atoms apart. */
export function datasetOf(structure: Structure, tolerance: number): { cell: Structure; dataset: bindings.MoyoDataset } {
  const cell = structure.sites.length > LARGE_CELL ? foldSupercell(structure, tolerance) : structure;
  const kinds = kindsOf(cell.sites);
  const lacksRareKind =
    kinds.length > 4 * LARGE_CELL &&
    [...Map.groupBy(kinds, Number).values()].every((all) => all.length > LARGEST_ORBIT);
  const landmarks = lacksRareKind
    ? landmarkOrbit(cell, kinds, latticeRotations(cell.lattice, tolerance), tolerance)
    : undefined;
  // moyo breaks ties by these numbers, so they rise with the element, whatever the order of the sites.
  const numbers = cell.sites.map(
    ({ element }, atom) => elementOf(element).number * 1e6 + (landmarks?.has(atom) ? 0 : defined(kinds[atom])),
  );
  return { cell, dataset: search(cell, numbers, tolerance) };
}

/** The standard cell, each of whose sites has the moment, constraint and label of the atom that it stands for. */
function standardCell(cell: Structure, dataset: bindings.MoyoDataset): Structure {
  const { std_cell, std_linear, std_origin_shift, std_rotation_matrix } = dataset;
  const toCell = { rotation: rowsOf(std_linear), translation: std_origin_shift };
  const points = std_cell.positions.map((position) => operate(toCell, position));
  const sources = locate(
    points,
    cell.sites.map((site) => site.position),
    cell.lattice,
    SAME_ATOM,
  );
  return {
    lattice: rowsOf(std_cell.lattice.basis),
    sites: std_cell.positions.map((position, i) => ({
      ...turnedSite(defined(cell.sites[defined(sources[i])], 'a source atom'), rowsOf(std_rotation_matrix)),
      position,
    })),
  };
}

export function analyseSymmetry(structure: Structure, tolerance: number): SymmetryAnalysis {
  const { cell, dataset } = datasetOf(structure, tolerance);
  const { number, hm_symbol, hall_number, orbits, wyckoffs } = dataset;
  const coordinates = new Map(
    moyo()
      .wyckoff_positions(hall_number)
      .map((each) => [each.letter, each.coordinates]),
  );
  return {
    spaceGroup: number,
    symbol: hm_symbol.replaceAll(' ', ''),
    standard: standardCell(cell, dataset),
    wyckoffFreedom: [...new Set(orbits)].map(
      (atom) => new Set(defined(coordinates.get(defined(wyckoffs[atom]))).match(/[xyz]/g)).size,
    ),
  };
}

/** One choice of axes and origin for a space group. */
export interface GroupSetting {
  /** As in the International Tables: "", "2", "b1", "H". */
  name: string;
  centring: string;
  operations(): Operation[];
  wyckoffPositions(): bindings.MoyoWyckoffPosition[];
}

function operationsIn(spaceGroup: number, setting: bindings.MoyoSetting, isPrimitive = false): Operation[] {
  return moyo()
    .operations_from_number(spaceGroup, setting, isPrimitive)
    .map(({ rotation, translation }) => ({ rotation: rowsOf(rotation), translation }));
}

export function groupSettings(spaceGroup: number): GroupSetting[] {
  return moyo()
    .hall_symbol_entries_from_number(spaceGroup)
    .map(({ setting, centering, hall_number }) => ({
      name: setting,
      centring: centering,
      operations: () => operationsIn(spaceGroup, { type: 'HallNumber', value: hall_number }),
      wyckoffPositions: () => moyo().wyckoff_positions(hall_number),
    }));
}

/** Every operation of a space group in its standard conventional cell, centring included. */
export const operationsOf = (spaceGroup: number): Operation[] => operationsIn(spaceGroup, { type: 'Standard' });

/** One operation for each rotation, on the vectors of a primitive cell. */
export const primitiveOperationsOf = (spaceGroup: number): Operation[] =>
  operationsIn(spaceGroup, { type: 'Standard' }, true);
