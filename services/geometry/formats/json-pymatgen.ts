import { z } from 'zod';
import { apply, inverse, Mat3, scale, triple, Vec3 } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import type { FileSite, FileStructure } from './file-structure.ts';
import { fieldsOf } from './json-fields.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { inBox } from './molecule-box.ts';
import { requireSpecies } from './species.ts';

/** Monty writes a NumPy array as an object with the list in `data`. */
const listed = <T>(list: z.ZodType<T>) => z.union([list, z.object({ data: list }).transform(({ data }) => data)]);
const Flag = z.union([z.boolean(), z.literal([0, 1])]);
const Moment = z.union([
  z.number().transform((size): Vec3 => [0, 0, size]),
  listed(Vec3),
  z.object({ moment: listed(Vec3) }).transform(({ moment }) => moment),
]);

const PymatgenSite = z.object({
  species: z
    .array(
      z.object({
        element: z.string(),
        occu: z.number().min(0).default(1),
        oxidation_state: z.number().nullish(),
        spin: z.number().nullish(),
        properties: z.object({ spin: z.number().nullish() }).nullish(),
      }),
    )
    .min(1),
  abc: Vec3.optional(),
  xyz: Vec3.optional(),
  label: z.string().nullish(),
  properties: z
    .object({ magmom: Moment.nullish(), selective_dynamics: listed(z.tuple([Flag, Flag, Flag])).nullish() })
    .nullish(),
});

const PymatgenStructure = z.object({
  lattice: z.object({ matrix: listed(Mat3) }).optional(),
  '@class': z.string().optional(),
  charge: z.number().nullish(),
  sites: z.array(PymatgenSite).min(1),
});

function geometryOf({ lattice: cell, sites, '@class': kind }: z.infer<typeof PymatgenStructure>) {
  const lacking = (field: string) => new Rejection(`The field ${field} is missing. Export the structure with it.`);
  if (!cell && !kind?.endsWith('Molecule')) throw lacking('lattice');
  const points = sites.map(({ abc, xyz }, i) => {
    const point = cell && abc ? apply(abc, cell.matrix) : xyz;
    if (!point) throw lacking(`sites[${i}].${cell ? 'abc' : 'xyz'}`);
    return point;
  });
  if (!cell) return inBox([], points);
  const lattice = cell.matrix;
  const toFractional = inverse(lattice);
  return { lattice, positions: points.map((point, i) => sites[i]?.abc ?? apply(point, toFractional)), notes: [] };
}

/** From `Structure.as_dict()` or `Molecule.as_dict()`, which is also what the Materials Project's API gives. */
export function fromPymatgen(dict: unknown): FileStructure {
  const document = fieldsOf(PymatgenStructure, dict);
  checkAtomCount(document.sites.length);
  const { lattice, positions, notes } = geometryOf(document);
  checkCell(lattice);
  const sites = document.sites.flatMap(({ species, label, properties }, i) =>
    species
      .filter(({ occu }) => occu > 0)
      .map((each): FileSite => {
        const spin = each.spin ?? each.properties?.spin;
        const moment = properties?.magmom ?? (spin ? scale([0, 0, 1], spin) : undefined);
        const free = properties?.selective_dynamics;
        return {
          ...requireSpecies(each.element, `in sites[${i}]`),
          position: positions[i] as Vec3,
          occupancy: each.occu,
          ...(label && label !== each.element && { label }),
          ...(moment && { moment }),
          ...(free?.some((flag) => !flag) && { fixed: triple((axis) => !free[axis]) }),
        };
      }),
  );
  // Unless it is set, pymatgen's charge is the sum of the oxidation states, which are only bookkeeping.
  const formal = document.sites
    .flatMap(({ species }) => species)
    .reduce((sum, each) => sum + each.occu * (each.oxidation_state ?? 0), 0);
  const charge = document.charge && Math.abs(document.charge - formal) > 1e-3 ? document.charge : undefined;
  return { lattice, sites, notes, fixesAlongCell: true, ...(charge && { charge }) };
}
