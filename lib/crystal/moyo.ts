import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as bindings from '@spglib/moyo-wasm';
import { defined, Failure, messageOf } from '../errors.ts';
import { elementOf } from './elements.ts';
import { foldSupercell } from './fold.ts';
import type { Operation } from './operations.ts';
import { elementsOf, type Structure } from './structure.ts';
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
const rowsOf = (flat: number[]): Mat3 => triple((i) => triple((j) => defined(flat[3 * i + j])));

function datasetOf({ lattice, sites }: Structure, tolerance: number): bindings.MoyoDataset {
  const cell = {
    lattice: { basis: lattice.flat() },
    positions: sites.map((site) => site.position),
    numbers: sites.map((site) => elementOf(site.element).number),
  };
  try {
    return moyo().analyze_cell(JSON.stringify(cell), tolerance, 'Standard');
  } catch (error) {
    throw new Failure(`The symmetry search failed (${messageOf(error)}). Check the cell and the positions.`);
  }
}

export function analyseSymmetry(structure: Structure, tolerance: number): SymmetryAnalysis {
  const cell = structure.sites.length > LARGE_CELL ? foldSupercell(structure, tolerance) : structure;
  const { number, hm_symbol, hall_number, std_cell, orbits, wyckoffs } = datasetOf(cell, tolerance);
  const symbols = new Map(elementsOf(structure).map((symbol) => [elementOf(symbol).number, symbol]));
  const coordinates = new Map(
    moyo()
      .wyckoff_positions(hall_number)
      .map((each) => [each.letter, each.coordinates]),
  );
  return {
    spaceGroup: number,
    symbol: hm_symbol.replaceAll(' ', ''),
    standard: {
      lattice: rowsOf(std_cell.lattice.basis),
      sites: std_cell.positions.map((position, i) => ({
        element: defined(symbols.get(defined(std_cell.numbers[i]))),
        position,
      })),
    },
    wyckoffFreedom: [...new Set(orbits)].map(
      (atom) => new Set(defined(coordinates.get(defined(wyckoffs[atom]))).match(/[xyz]/g)).size,
    ),
  };
}

/** Every operation of a space group in its standard conventional cell, centring included. */
export function operationsOf(spaceGroup: number): Operation[] {
  return moyo()
    .operations_from_number(spaceGroup, { type: 'Standard' }, false)
    .map(({ rotation, translation }) => ({ rotation: rowsOf(rotation), translation }));
}
