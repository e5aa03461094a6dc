import { Rejection } from '#lib/errors.ts';
import { magneticAnswers } from '../../lab/magnetism.ts';
import type { Found } from '../../lab/notebook.ts';
import { energyPerAtom, largestForce, pressureAnswers } from '../mechanics.ts';
import { defineRecipe } from '../recipe.ts';
import { relaxationEffort, relaxesFirst, startingPoint } from '../relaxation.ts';
import { options } from './options.ts';
import { words } from './words.ts';

export const singlePoint = defineRecipe({
  name: 'single-point',
  title: 'Single-point calculation',
  options,
  words,
  effort: (lab, { geometry }) => 1 + (relaxesFirst(lab, geometry, 'as-given') ? relaxationEffort(lab) : 0),

  async run(lab, { geometry, magnetization }) {
    if (magnetization && (lab.method.engine === 'mlip' || lab.method.spin === 'none')) {
      throw new Rejection('A magnetic moment needs pw.x with spin, which the request rules out. Which do you want?');
    }
    const { structure, near } = await startingPoint(lab, geometry, 'as-given');
    const calculator = await lab.calculator(structure, {
      purpose: magnetization ? 'magnetization' : 'energy',
      stage: 'SCF',
    });
    const point = await calculator.run(structure, { label: 'scf', near });

    const { evidence } = point;
    const mechanical: Found[] = [
      { quantity: 'energy_per_atom', value: energyPerAtom(point), evidence },
      ...pressureAnswers(lab, point),
      { quantity: 'max_force', value: largestForce(point), evidence },
    ];
    const magnetic = magneticAnswers(point);
    return {
      answers: magnetization ? [...magnetic, ...mechanical] : [...mechanical, ...magnetic],
      checks: [],
      structure,
    };
  },
});
