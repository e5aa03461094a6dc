import { hasVacuum } from '#lib/crystal/contacts.ts';
import { compositionOf, formatFormula, reduced } from '#lib/crystal/formula.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import type { KnownTraits } from '#lib/study/material.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { findSymmetry } from '#lib/tasks/geometry.ts';
import type { NamedMaterial } from '#lib/tasks/planner.ts';
import type { Conclusion } from './lab/notebook.ts';

/** A defect, a surface or a strain can close a gap or raise a moment, but does not undo a metal or a magnetic order. */
const inherited = ({ character, magnetism }: KnownTraits): KnownTraits => ({
  ...(character === 'metal' && { character }),
  ...(magnetism !== 'none' && { magnetism }),
});

/** The materials that later steps get from a step's conclusion. */
export async function offspringOf(
  material: NamedMaterial,
  { structure, built, strained = material.strained }: Conclusion,
  caller: Caller,
): Promise<NamedMaterial[]> {
  const latticeGuessed =
    material.latticeGuessed && (!structure || volumeOf(structure.lattice) === volumeOf(material.structure.lattice));
  const freshlyBuilt = material.freshlyBuilt && structure === material.structure;
  if (structure)
    return [
      {
        ...material,
        structure,
        latticeGuessed,
        freshlyBuilt,
        givenCell: structure === material.structure ? material.givenCell : undefined,
        symmetry: await call(caller, findSymmetry, structure),
      },
    ];
  return Promise.all(
    (built ?? []).map(async ({ name, structure, description }) => ({
      name: `${material.name}-${name}`,
      formula: formatFormula(reduced(compositionOf(structure))),
      structure,
      symmetry: await call(caller, findSymmetry, structure),
      hasVacuum: hasVacuum(structure),
      known: inherited(material.known),
      provenance: [description],
      latticeGiven: false,
      freshlyBuilt: true,
      strained,
      latticeGuessed,
    })),
  );
}
