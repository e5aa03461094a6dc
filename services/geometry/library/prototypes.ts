import { elementOf } from '#lib/crystal/elements.ts';
import { type Composition, formatFormula, reduced } from '#lib/crystal/formula.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { type Structure, volumePerAtom, withVolume } from '#lib/crystal/structure.ts';
import { defined } from '#lib/errors.ts';
import { buildEntry } from './build.ts';
import { entriesWith, type LibraryEntry, libraryEntries } from './entries.ts';
import { entriesAllowed } from './lookup.ts';

/** The library's phases that name one arrangement of atoms, whatever the substance. "Alpha" and "cubic" do not. */
const PROTOTYPES = [
  ...['bcc', 'fcc', 'hcp', 'dhcp', 'diamond'],
  ...['rocksalt', 'zincblende', 'wurtzite', 'B2', 'L10'],
  ...[
    'fluorite',
    'antifluorite',
    'rutile',
    'anatase',
    'brookite',
    'pyrite',
    'marcasite',
    'cuprite',
    '2H',
    'C14',
    'C15',
  ],
  ...['corundum', 'bixbyite', 'L12', 'D022', 'A15', 'cementite'],
  ...['cubic perovskite', 'spinel', 'olivine', 'zircon', 'calcite', 'aragonite', 'Heusler'],
];
const CRYSTAL_SYSTEM =
  /^(cubic|hexagonal|tetragonal|orthorhombic|rhombohedral|trigonal|monoclinic|triclinic|alpha|beta|gamma|delta|[α-ω])$/i;

/** Elements by their amount, and those of equal amount in the order written: the A and B of an ABO3. */
const roles = (composition: Composition) => Object.entries(reduced(composition)).sort(([, a], [, b]) => a - b);
const proportions = (composition: Composition) =>
  roles(composition)
    .map(([, amount]) => amount)
    .join();

export interface Prototyped {
  structure: Structure;
  phase: string;
  description: string;
}

/** The formula on a named prototype, with a guessed size. Nothing if the name is no prototype for such a formula. */
export function onPrototype(composition: Composition, phase: string): Prototyped | undefined {
  if (CRYSTAL_SYSTEM.test(phase.trim())) return undefined;
  const fitting = libraryEntries().filter(
    (entry) => PROTOTYPES.includes(entry.phase) && proportions(entry.composition) === proportions(composition),
  );
  const models = entriesAllowed({ composition, entries: fitting }, phase);
  if (new Set(models.map((entry) => entry.phase)).size !== 1) return undefined;

  const elements = roles(composition).map(([element]) => element);
  const replacementsIn = (entry: LibraryEntry) =>
    roles(entry.composition).map(([old], index) => [old, defined(elements[index])] as const);
  // Covalent radii carry a size over well only between similar elements.
  const unlikeness = (entry: LibraryEntry) =>
    replacementsIn(entry).reduce(
      (sum, [old, fresh]) => sum + (old === fresh ? 0 : 1 + Math.abs(radius(old) - radius(fresh))),
      0,
    );
  const model = models.reduce((best, entry) => (unlikeness(entry) < unlikeness(best) ? entry : best));

  const replacements = new Map(replacementsIn(model));
  const original = buildEntry(model);
  const structure = {
    ...original,
    sites: original.sites.map((site) => ({ ...site, element: defined(replacements.get(site.element)) })),
  };
  const usual =
    elements.length === 1
      ? entriesWith(composition).find((entry) => entry.isDefault && entry.known.character === 'metal')
      : undefined;
  const volume = usual
    ? volumePerAtom(buildEntry(usual)) * structure.sites.length
    : volumeOf(original.lattice) * bondScale(original, structure) ** 3;

  const changes = [...replacements]
    .filter(([old, fresh]) => old !== fresh)
    .map(([old, fresh]) => `${fresh} in place of ${old}`);
  return {
    structure: withVolume(structure, volume),
    phase: model.phase,
    description:
      `${formatFormula(composition)} was built on the ${model.phase} prototype: the library's ${model.formula}, from ${model.source}, with ${changes.join(' and ')}. ` +
      `Its size is a guess from ${usual ? `the volume of ${usual.phase} ${usual.formula}` : 'covalent radii'}.`,
  };
}

const radius = (element: string) => elementOf(element).covalentRadius;

/** The mean factor by which the sum of radii changes over each atom's shortest bond. */
function bondScale(original: Structure, substituted: Structure): number {
  const neighboursOf = neighbourFinder(original, 2 * Math.cbrt(volumePerAtom(original)));
  const factors = original.sites.map((_, atom) => {
    const { index } = neighboursOf(atom).reduce((nearest, other) =>
      other.distance < nearest.distance ? other : nearest,
    );
    const bond = ({ sites }: Structure) => radius(defined(sites[atom]).element) + radius(defined(sites[index]).element);
    return bond(substituted) / bond(original);
  });
  return factors.reduce((sum, factor) => sum + factor) / factors.length;
}
