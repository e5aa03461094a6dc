import { type Composition, compositionOf, reduced } from '#lib/crystal/formula.ts';
import { type StandardCells, standardise } from '#lib/crystal/symmetry.ts';
import { buildEntry } from './build.ts';
import { entriesWith, type LibraryEntry, libraryEntries } from './entries.ts';
import { entriesAllowed } from './lookup.ts';

/** The eleven pairs of space groups that are each other's mirror image, as left- and right-handed quartz are. */
const MIRROR_IMAGES: Record<number, number> = {
  78: 76,
  95: 91,
  96: 92,
  145: 144,
  153: 151,
  154: 152,
  170: 169,
  172: 171,
  179: 178,
  181: 180,
  213: 212,
};
const unhanded = (spaceGroup: number) => MIRROR_IMAGES[spaceGroup] ?? spaceGroup;

/** The space group alone does not tell graphite from lonsdaleite, or 4H from 6H silicon carbide. */
export function hasStructureOf(entry: LibraryEntry, { symmetry, primitive }: StandardCells): boolean {
  if (unhanded(entry.spaceGroup) !== unhanded(symmetry.spaceGroup)) return false;
  const own = standardise(buildEntry(entry));
  return (
    own.primitive.sites.length === primitive.sites.length && own.symmetry.freeCoordinates === symmetry.freeCoordinates
  );
}

export const matchingEntry = (cells: StandardCells): LibraryEntry | undefined =>
  entriesWith(compositionOf(cells.primitive)).find((entry) => hasStructureOf(entry, cells));

/** Entries that show what a phase's name means for a substance that the library lacks in it: any AB for rocksalt. */
export function prototypesOf(phase: string, composition: Composition): LibraryEntry[] {
  const proportions = (each: Composition) => Object.values(reduced(each)).sort().join();
  const entries = libraryEntries().filter((entry) => proportions(entry.composition) === proportions(composition));
  const named = entriesAllowed({ composition, entries }, phase);
  // A name such as "alpha" means something else for each substance.
  return new Set(named.map((entry) => entry.spaceGroup)).size === 1 ? named.slice(0, 1) : [];
}
