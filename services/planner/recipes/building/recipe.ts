import { z } from 'zod';
import { writeCif } from '#lib/crystal/cif-writer.ts';
import { findOverlap } from '#lib/crystal/contacts.ts';
import { writeExtxyz } from '#lib/crystal/extxyz-writer.ts';
import { compositionOf, formatFormula, parseFormula } from '#lib/crystal/formula.ts';
import { writePoscar } from '#lib/crystal/poscar-writer.ts';
import { OPERATIONS, type OperationName } from '#lib/study/operations.ts';
import type { Check } from '#lib/study/result.ts';
import { type Built, buildStructures } from '#lib/tasks/building.ts';
import type { Lab } from '../../lab/lab.ts';
import type { Found } from '../../lab/notebook.ts';
import { defineRecipe, type Recipe } from '../recipe.ts';
import { words } from './words.ts';

const TITLES: Record<OperationName, string> = {
  supercell: 'Supercell',
  strain: 'Strained cell',
  vacancy: 'Vacancies',
  substitution: 'Substitutions',
  slab: 'Slabs',
  adsorbate: 'Adsorbate sites',
  sqs: 'Special quasirandom structure',
};

/** One recipe for each way to build structures. A step that starts from one runs on every structure that it built. */
export const builders: Recipe[] = (Object.keys(OPERATIONS) as OperationName[]).map((operation) => ({
  name: operation,
  title: TITLES[operation],
  options: OPERATIONS[operation],
  words: words[operation],
  effort: () => 0,

  async run(lab, options) {
    const built = await lab.call(buildStructures, {
      structure: lab.material.givenCell ?? lab.material.structure,
      operation,
      options,
    });
    lab.notes.describe(
      ...built.map(({ name, description }) => (built.length > 1 ? `${name}: ${description}` : description)),
    );
    return {
      answers: await Promise.all(built.map((one) => deliver(lab, one))),
      checks: [atomsApart(built)],
      built,
      ...(operation === 'strain' && { strained: true }),
    };
  },
}));

/** Hands over the material's structure as it was found or built. */
export const structure = defineRecipe({
  name: 'structure',
  title: 'Structure',
  options: z.strictObject({}),
  words: words.structure,
  effort: () => 0,

  async run(lab) {
    const { name, structure } = lab.material;
    lab.notes.describe('The structure is given as it was found or built, without relaxation.');
    return {
      answers: [await deliver(lab, { name, structure })],
      checks: [atomsApart([{ name, structure }])],
      structure,
    };
  },
});

type Named = Omit<Built, 'description'>;

async function deliver(lab: Lab, { name, structure }: Named): Promise<Found> {
  const files = await Promise.all([
    lab.keep(name, 'structure.cif', writeCif(structure, name)),
    // Only this one holds fixed atoms, moments and labels alike.
    lab.keep(name, 'structure.extxyz', writeExtxyz(structure)),
    lab.keep(name, 'POSCAR', writePoscar(structure, name)),
  ]);
  const inOrder = Object.fromEntries(
    Object.entries(parseFormula(lab.material.formula)).filter(([element]) => element in compositionOf(structure)),
  );
  return {
    quantity: 'structure',
    value: formatFormula({ ...inOrder, ...compositionOf(structure) }),
    at: { name },
    evidence: files.flat(),
  };
}

function atomsApart(built: Named[]): Check {
  const clashing = built.filter(({ structure }) => findOverlap(structure)).map(({ name }) => name);
  const detail =
    clashing.length > 0 ? `Atoms overlap in ${clashing.join(', ')}.` : 'No two atoms are closer than a bond can be.';
  return { name: 'atoms-apart', passed: clashing.length === 0, detail };
}
