import { diagonal } from '#lib/crystal/supercell.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { triple } from '#lib/crystal/vector.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import type { Molecule } from './molecule.ts';

/** In Å, between images. They differ so that the box does not keep a partly filled shell degenerate. */
const GAPS = [12, 12.2, 12.4] as const;

export function inBox({ formula, atoms, isOpenShell, provenance }: Molecule): ResolvedMaterial {
  const along = triple((i) => atoms.map(({ place }) => place[i]));
  const [lows, highs] = [triple((i) => Math.min(...along[i])), triple((i) => Math.max(...along[i]))];
  const edges = triple((i) => Number((highs[i] - lows[i] + GAPS[i]).toFixed(2)));
  const structure = {
    lattice: diagonal(edges),
    sites: atoms.map(({ element, place }) => ({
      element,
      position: triple((i) => 0.5 + (place[i] - (lows[i] + highs[i]) / 2) / edges[i]),
    })),
  };
  return {
    formula,
    structure,
    symmetry: standardise(structure).symmetry,
    hasVacuum: true,
    known: {
      ...(isOpenShell && { magnetism: 'ferromagnetic' }),
      ...(isOpenShell === false && { magnetism: 'none', character: 'insulator' }),
    },
    provenance: [
      ...provenance,
      `It is in the middle of a box of ${edges.join(' × ')} Å, about ${GAPS[0]} Å from its images.`,
      ...(isOpenShell ? ['It has unpaired electrons.'] : []),
    ],
  };
}
