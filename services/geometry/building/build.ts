import { z } from 'zod';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { OPERATIONS, type OperationName, type OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { buildAdsorbates } from './adsorbate/build.ts';
import { buildSubstitutions, buildVacancies } from './defects.ts';
import type { Engines } from './engines.ts';
import { buildSlabs } from './slab/build.ts';
import { buildSqs } from './sqs/build.ts';
import { buildStrain } from './strain.ts';
import { buildSupercell } from './supercell.ts';

type Builders = {
  [Name in OperationName]: (
    structure: Structure,
    options: OptionsOf<Name>,
    engines: Engines,
  ) => Built[] | Promise<Built[]>;
};

const BUILDERS: Builders = {
  supercell: buildSupercell,
  strain: buildStrain,
  vacancy: buildVacancies,
  substitution: buildSubstitutions,
  slab: buildSlabs,
  adsorbate: buildAdsorbates,
  sqs: buildSqs,
};

export async function build<Name extends OperationName>(
  structure: Structure,
  operation: Name,
  options: unknown,
  engines: Engines,
) {
  const parsed = OPERATIONS[operation].safeParse(options ?? {});
  if (!parsed.success) throw new Rejection(`The options of ${operation} are wrong.\n${z.prettifyError(parsed.error)}`);
  return BUILDERS[operation](structure, parsed.data as OptionsOf<Name>, engines);
}
