import { z } from 'zod';
import { Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure } from './file-structure.ts';
import { fieldsOf } from './json-fields.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { inBox } from './molecule-box.ts';
import { requireSpecies } from './species.ts';

const Species = z.object({
  name: z.string(),
  chemical_symbols: z.array(z.string()).min(1),
  concentration: z.array(z.number()),
  attached: z.array(z.string()).nullish(),
  nattached: z.array(z.number()).nullish(),
});

/** A direction that is not periodic may have nulls for its vector. */
const CellVector = z.union([Vec3, z.tuple([z.null(), z.null(), z.null()]).transform(() => undefined)]);

const Entry = z.object({
  attributes: z.object({
    lattice_vectors: z.tuple([CellVector, CellVector, CellVector]),
    dimension_types: z.array(z.number()).nullish(),
    cartesian_site_positions: z.array(Vec3).min(1),
    species_at_sites: z.array(z.string()),
    species: z.array(Species).nullish(),
    chemical_formula_reduced: z.string().nullish(),
    structure_features: z.array(z.string()).nullish(),
  }),
});

function occupants(name: string, species: z.infer<typeof Species> | undefined, place: string) {
  if (!species) return [{ ...requireSpecies(name, place), occupancy: 1 }];
  const { chemical_symbols: symbols, concentration, attached, nattached } = species;
  if (concentration.length !== symbols.length)
    throw new Rejection(`The species "${name}" needs one concentration for each chemical symbol. Export it again.`);
  if (attached?.some((symbol) => symbol !== 'H'))
    throw new Rejection(`The species "${name}" has attached atoms without positions. Use an entry that places them.`);
  const attachedHydrogens = nattached?.reduce((sum, count) => sum + count, 0);
  return symbols
    .map((symbol, i) => ({ symbol, occupancy: concentration[i] ?? 0 }))
    .filter(({ symbol, occupancy }) => symbol !== 'vacancy' && occupancy > 0)
    .map(({ symbol, occupancy }) => ({
      ...requireSpecies(symbol, `in the species "${name}"`),
      occupancy,
      ...(name !== symbol && { label: name }),
      ...(attachedHydrogens && { attachedHydrogens }),
    }));
}

/** From one entry of type "structures", with its `attributes`: https://www.optimade.org/specification. */
export function fromOptimade(entry: unknown): FileStructure {
  const { attributes } = fieldsOf(Entry, entry);
  const { cartesian_site_positions: points, species_at_sites: names, chemical_formula_reduced: formula } = attributes;
  checkAtomCount(points.length);
  if (names.length !== points.length) {
    throw new Rejection(
      `species_at_sites has ${names.length} items and cartesian_site_positions has ${points.length}. Export it again.`,
    );
  }
  const feature = attributes.structure_features?.find((each) => ['assemblies', 'implicit_atoms'].includes(each));
  if (feature) {
    throw new Rejection(
      `Its structure_features include ${feature}, so its sites are not one complete structure. Use an ordered entry.`,
    );
  }
  const vectors = attributes.lattice_vectors;
  const unknown = vectors.findIndex((vector, i) => !vector && attributes.dimension_types?.[i] !== 0);
  if (unknown >= 0) throw new Rejection(`lattice_vectors[${unknown}] is null. Use an entry that gives its cell.`);
  const { lattice, positions, notes } = inBox(vectors, points);
  checkCell(lattice);
  const species = new Map(attributes.species?.map((each) => [each.name, each]));
  const sites = names.flatMap((name, i) =>
    occupants(name, species.get(name), `in species_at_sites[${i}]`).map(
      (occupant): FileSite => ({ ...occupant, position: positions[i] as Vec3 }),
    ),
  );
  // The reduced formula has whole amounts, so that of a disordered entry is only approximate.
  const isChecked = formula && sites.every((site) => site.occupancy === 1);
  return { lattice, sites, notes, ...(isChecked && { declared: { formula } }) };
}
