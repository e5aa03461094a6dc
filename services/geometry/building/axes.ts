import { bare } from '#lib/crystal/moments.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { inverse, type Mat3, multiply, triple } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import { isKeptAsGiven } from './cells.ts';

/**
 * The a, b and c that Miller indices and strains refer to, in the structure's own frame. They are those of the atoms
 * alone, so NiO (100) is a cube face whatever its magnetic order.
 */
export function conventionalAxes(structure: Structure): Mat3 {
  if (isKeptAsGiven(structure)) return structure.lattice;
  const { lattice, sites } = bare(structure);
  const { conventional, primitive } = standardise({ lattice, sites });
  const steps = multiply(lattice, inverse(primitive.lattice)).flat();
  if (steps.every((step) => Math.abs(step - Math.round(step)) < 1e-6)) return conventional.lattice;
  // An equal moment on every atom changes no symmetry, and shows how standardising turns each axis.
  const turn = triple((axis) => {
    const moment = triple((i) => Number(i === axis));
    return defined(
      standardise({ lattice, sites: sites.map((site) => ({ ...site, moment })) }).conventional.sites[0]?.moment,
    );
  });
  return multiply(conventional.lattice, inverse(turn));
}
