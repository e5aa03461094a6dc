import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ELEMENTS } from '#lib/crystal/elements.ts';
import { type Composition, parseFormula, sameComposition } from '#lib/crystal/formula.ts';
import { type CatalogueEntry, KnownTraits } from '#lib/study/material.ts';

export interface LibraryEntry extends CatalogueEntry {
  composition: Composition;
  spaceGroup: number;
  /** "a b c α β γ" of the conventional cell in the standard setting, in Å and degrees. */
  cell: string;
  /** One "element x y z" for each set of equivalent atoms. */
  sites: string[];
  known: KnownTraits;
  source: string;
}

/** The rows of a tab-separated table beside this file, without its header. */
function readTable(name: string): string[][] {
  const [, ...lines] = readFileSync(join(import.meta.dirname, name), 'utf8')
    .trimEnd()
    .split('\n');
  return lines.map((line) => line.split('\t'));
}

const listOf = (cell = '') => (cell ? cell.split('; ') : []);
const readLists = (name: string) => new Map(readTable(name).map(([key, list]) => [key, listOf(list)]));

function readLibrary(): LibraryEntry[] {
  const [names, synonyms] = [readLists('names.tsv'), readLists('phase-synonyms.tsv')];
  return [...readTable('elements.tsv'), ...readTable('compounds.tsv')].map((row) => {
    const [formula = '', phase = '', isDefault, aliases, minerals, character, magnetism, ...crystal] = row;
    const [spaceGroup, cell = '', sites, source = ''] = crystal;
    const elementName = ELEMENTS.get(formula)?.name;
    return {
      formula,
      phase,
      phaseAliases: [...listOf(aliases), ...(synonyms.get(phase) ?? [])],
      names: [...(elementName ? [elementName] : []), ...(names.get(formula) ?? [])],
      minerals: listOf(minerals),
      isDefault: isDefault === 'yes',
      composition: parseFormula(formula),
      spaceGroup: Number(spaceGroup),
      cell,
      sites: listOf(sites),
      known: KnownTraits.parse({ ...(character && { character }), ...(magnetism && { magnetism }) }),
      source,
    };
  });
}

let library: LibraryEntry[] | undefined;

export function libraryEntries(): LibraryEntry[] {
  library ??= readLibrary();
  return library;
}

export const entriesWith = (composition: Composition): LibraryEntry[] =>
  libraryEntries().filter((entry) => sameComposition(entry.composition, composition));
