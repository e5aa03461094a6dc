import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { volumePerAtom } from '#lib/crystal/structure.ts';
import type { StandardCells } from '#lib/crystal/symmetry.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import { entriesAllowed, type Substance } from '../library/lookup.ts';
import { hasStructureOf, prototypesOf } from '../library/recognise.ts';
import type { Entry } from './database.ts';

export interface Candidate {
  entry: Entry;
  row: unknown;
  material: ResolvedMaterial;
  /** Of the atoms alone: a database's magnetic order does not make another phase. */
  cells: StandardCells;
}

const MOST_LISTED = 6;

/** The last space group of each crystal system. */
const SYSTEMS = {
  triclinic: 2,
  monoclinic: 15,
  orthorhombic: 74,
  tetragonal: 142,
  trigonal: 167,
  hexagonal: 194,
  cubic: 230,
};

const plain = (symbol: string) => symbol.toLowerCase().replace(/[\s_]/g, '');

/** A phase is a name that the library knows for this or a like formula, a space group, or a crystal system. */
export function isInPhase({ cells }: Candidate, substance: Substance, phase: string | undefined): boolean {
  if (phase === undefined && !substance.mineral) return true;
  const { spaceGroup, symbol } = cells.symmetry;
  const own = entriesAllowed(substance, phase);
  const system = Object.entries(SYSTEMS).find(([, last]) => spaceGroup <= last)?.[0];
  if (own.length === 0 && phase !== undefined && !substance.mineral) {
    if ([symbol, String(spaceGroup), system ?? ''].map(plain).includes(plain(phase))) return true;
  }
  const models =
    own.length > 0 || phase === undefined || substance.mineral ? own : prototypesOf(phase, substance.composition);
  return models.some((model) => hasStructureOf(model, cells));
}

/** One space group can hold several polymorphs with equal cell contents, which their coordination tells apart. */
function kindOf({ cells: { symmetry, primitive } }: Candidate): string {
  const neighboursOf = neighbourFinder(primitive, 1.6 * Math.cbrt(volumePerAtom(primitive)));
  const shells = primitive.sites.map(({ element }, atom) => {
    const distances = neighboursOf(atom).map(({ distance }) => distance);
    return element + distances.filter((distance) => distance < 1.2 * Math.min(...distances)).length;
  });
  return `${symmetry.spaceGroup} ${shells.sort()}`;
}

function named({ entry, material, cells }: Candidate, lowest?: number): string {
  const above =
    entry.energy === undefined || lowest === undefined
      ? []
      : [`${Math.round(1000 * (entry.energy - lowest))} meV/atom`];
  return `${entry.id} (${[material.phase ?? cells.symmetry.symbol, ...above, ...(entry.observed === false ? ['not observed'] : [])].join(', ')})`;
}

function listed(candidates: Candidate[], lowest?: number): string {
  const kinds = [...Map.groupBy(candidates, kindOf).values()].map((group) => named(defined(group[0]), lowest));
  return (
    kinds.slice(0, MOST_LISTED).join('; ') +
    (kinds.length > MOST_LISTED ? `; and ${kinds.length - MOST_LISTED} more` : '')
  );
}

/**
 * With energies: the lowest of the entries known from experiment, or of all if none is. Without: the entry of median
 * volume, provided that all are one kind of structure. Otherwise the user is asked.
 */
export function choosePolymorph(candidates: Candidate[], title: string): { chosen: Candidate; sentences: string[] } {
  const ranked = candidates
    .filter(({ entry }) => entry.energy !== undefined)
    .sort((a, b) => defined(a.entry.energy) - defined(b.entry.energy));
  const chosen = ranked.find(({ entry }) => entry.observed) ?? ranked[0];
  if (chosen) {
    const others = [...new Set([...ranked, ...candidates])].filter((other) => kindOf(other) !== kindOf(chosen));
    const rule = chosen.entry.observed
      ? 'the lowest in energy of those known from experiment'
      : 'the lowest in energy; none is known from experiment';
    const alternatives =
      others.length > 0
        ? [`The alternatives, with their energies relative to it, are ${listed(others, chosen.entry.energy)}.`]
        : [];
    return {
      chosen,
      sentences: [
        candidates.length > 1
          ? `Of ${candidates.length} matching entries, it is ${rule}.`
          : 'It is the only matching entry.',
        ...alternatives,
      ],
    };
  }

  if (new Set(candidates.map(kindOf)).size > 1) {
    throw new Rejection(
      `There are several structures in ${title}, and no energies to rank them by: ${listed(candidates)}. Which phase or id do you mean?`,
    );
  }
  const byVolume = candidates.toSorted(
    (a, b) => volumePerAtom(a.material.structure) - volumePerAtom(b.material.structure),
  );
  const rule = `Of ${candidates.length} entries with this structure it has the median volume, which avoids those measured hot or under pressure.`;
  return {
    chosen: defined(byVolume[Math.floor(byVolume.length / 2)]),
    sentences: [candidates.length > 1 ? rule : 'It is the only matching entry.'],
  };
}
