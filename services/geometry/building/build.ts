import { z } from 'zod';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { OPERATIONS, type OperationName, type OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { buildSubstitutions, buildVacancies } from './defects.ts';
import { buildStrain } from './strain.ts';
import { buildSupercell } from './supercell.ts';

type Builders = {
  [Name in OperationName]?: (structure: Structure, options: OptionsOf<Name>) => Built[] | Promise<Built[]>;
};

const BUILDERS: Builders = {
  supercell: buildSupercell,
  strain: buildStrain,
  vacancy: buildVacancies,
  substitution: buildSubstitutions,
};

export async function build<Name extends OperationName>(structure: Structure, operation: Name, options: unknown) {
  const parsed = OPERATIONS[operation].safeParse(options ?? {});
  if (!parsed.success) throw new Rejection(`The options of ${operation} are wrong.\n${z.prettifyError(parsed.error)}`);
  const builder = BUILDERS[operation];
  if (!builder) throw new Rejection(`Solido cannot build a ${operation}.`);
  return builder(structure, parsed.data as OptionsOf<Name>);
}
