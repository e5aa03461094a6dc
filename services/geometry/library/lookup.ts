import { type Composition, parseFormula, sameComposition } from '#lib/crystal/formula.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { Rejection } from '#lib/errors.ts';
import { buildEntry } from './build.ts';
import { entriesWith, type LibraryEntry, libraryEntries } from './entries.ts';

/** What a formula, a name or a mineral stands for. */
export interface Substance {
  composition: Composition;
  /** The library's phases of it, if any. */
  entries: LibraryEntry[];
  /** The one entry that a mineral name means. */
  mineral?: LibraryEntry;
}

const GREEK: Record<string, string> = { α: 'alpha', β: 'beta', γ: 'gamma', δ: 'delta', ε: 'epsilon', ω: 'omega' };

/** Letter case, spaces, hyphens and Greek letters make no difference to a name. */
const plain = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]|[α-ω]/g, (character) => GREEK[character] ?? '');

const isAmong = (name: string, names: string[]) => names.map(plain).includes(plain(name));

export function substanceNamed(text: string): Substance {
  const name = text.trim().normalize('NFKC');
  const mineral = libraryEntries().find((entry) => isAmong(name, entry.minerals));
  // TiN is a formula, and tin a name.
  const isFormula = /^[A-Z].*[a-z].*[A-Z]$/.test(name) && !/[a-z]{2}|[\s-]/.test(name);
  const named = isFormula ? undefined : (mineral ?? libraryEntries().find((entry) => isAmong(name, entry.names)));
  if (!named && /^[a-z]|[a-z]{2}/.test(name)) {
    throw new Rejection(
      `"${text}" is not a name in the built-in library. Give its formula in the usual letter case, such as MgO, or attach a CIF or POSCAR file.`,
    );
  }
  const composition = named?.composition ?? parseFormula(name);
  return { composition, entries: entriesWith(composition), mineral };
}

export const listPhases = (entries: LibraryEntry[]): string => entries.map((entry) => entry.phase).join(', ');

/** The entries that a request allows: all of the substance's, unless a mineral or a phase narrows them. */
export function entriesAllowed(
  { composition, entries, mineral }: Substance,
  phase: string | undefined,
): LibraryEntry[] {
  const candidates = mineral ? [mineral] : entries;
  if (phase === undefined) return candidates;
  const byMainName = candidates.filter((entry) => isAmong(phase, [entry.phase]));
  if (byMainName.length > 0) return byMainName;
  const byAlias = candidates.filter((entry) => isAmong(phase, [...entry.phaseAliases, ...entry.minerals]));
  if (byAlias.length > 0) return byAlias;
  // A space group picks among the phases of one substance, but names no prototype for another.
  const groupOf = (entry: LibraryEntry) => [String(entry.spaceGroup), standardise(buildEntry(entry)).symmetry.symbol];
  return candidates.filter(
    (entry) => sameComposition(entry.composition, composition) && isAmong(phase, groupOf(entry)),
  );
}

/** The one entry that a request means. It asks where there is doubt. */
export function chooseEntry(name: string, phase: string | undefined): { entry: LibraryEntry; reason: string } {
  const substance = substanceNamed(name);
  const { entries, mineral } = substance;
  const formula = entries[0]?.formula;
  if (!formula)
    throw new Rejection(`${name} is not in the built-in library. Attach its structure as a CIF or POSCAR file.`);

  const allowed = entriesAllowed(substance, phase);
  if (allowed.length === 0) {
    const problem = mineral
      ? `${name} is ${mineral.phase} ${formula}, not "${phase}".`
      : `The built-in library has no phase "${phase}" of ${formula}.`;
    throw new Rejection(
      `${problem} The library's phases of ${formula} are: ${listPhases(entries)}. Name one, or attach a CIF or POSCAR file.`,
    );
  }
  const isNamed = phase !== undefined || mineral !== undefined;
  if (!isNamed && /^[A-Z][a-z]?(?!1$)\d+$/.test(name.trim().normalize('NFKC'))) {
    throw new Rejection(
      `${name} may mean a molecule, and the built-in library holds only crystals. For the crystal write ${formula}, whose phases are: ${listPhases(entries)}. For the molecule ask for "the ${name} molecule", or write { molecule: ${name} }.`,
    );
  }
  const entry = isNamed && allowed.length === 1 ? allowed[0] : allowed.find((each) => !isNamed && each.isDefault);
  if (!entry) {
    throw new Rejection(
      `Which phase of ${formula} do you mean? The built-in library has: ${listPhases(allowed)}. Name one, or attach a CIF or POSCAR file.`,
    );
  }
  const others = entries.filter((each) => each !== entry);
  const choice = isNamed
    ? `The ${entry.phase} phase was asked for.`
    : `No phase was named, so ${formula} is taken in its usual one, ${entry.phase}.`;
  return { entry, reason: others.length > 0 ? `${choice} The library also has: ${listPhases(others)}.` : choice };
}
