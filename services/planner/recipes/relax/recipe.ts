import { densityOf, shortestBond } from '#lib/crystal/measures.ts';
import { volumePerAtom } from '#lib/crystal/structure.ts';
import { magneticAnswers } from '../../lab/magnetism.ts';
import type { Found } from '../../lab/notebook.ts';
import { energyPerAtom, largestForce, latticeAnswers, pressureAnswers } from '../mechanics.ts';
import { defineRecipe } from '../recipe.ts';
import { holdsCell, relaxationEffort, relaxMaterial } from '../relaxation.ts';
import { options } from './options.ts';
import { words } from './words.ts';

export const relax = defineRecipe({
  name: 'relax',
  title: 'Relaxation',
  options,
  words,
  effort: relaxationEffort,

  async run(lab, asked) {
    const relaxation = { ...asked, cell: asked.cell ?? (asked.pressure !== undefined || !holdsCell(lab)) };
    const point = await relaxMaterial(lab, relaxation);
    const { structure, evidence } = point;
    const { between, length } = shortestBond(structure);
    const energy: Found = { quantity: 'energy_per_atom', value: energyPerAtom(point), evidence };
    const answers: Found[] = relaxation.cell
      ? [
          ...(await latticeAnswers(lab, structure, evidence)),
          { quantity: 'volume_per_atom', value: volumePerAtom(structure), evidence },
          { quantity: 'density', value: densityOf(structure), evidence },
          energy,
        ]
      : [energy, { quantity: 'max_force', value: largestForce(point), evidence }, ...pressureAnswers(lab, point)];
    return {
      answers: [
        ...answers,
        { quantity: 'shortest_bond', value: length, at: { between }, evidence },
        ...magneticAnswers(point),
      ],
      checks: [],
      structure,
    };
  },
});
