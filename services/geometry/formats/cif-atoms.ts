import { triple } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { type CifBlock, cifNumber } from './cif-block.ts';
import type { FileSite } from './file-structure.ts';
import { refuseCutCoordinate } from './numbers.ts';
import { type Species, speciesOf } from './species.ts';

const AXES = ['x', 'y', 'z'] as const;

/** Mineral databases label water and hydroxyl like this, and often give no positions for their hydrogen. */
const hydrogensImpliedBy = (label: string) => (/^(Wat|OW)/i.test(label) ? 2 : /^O-?H/.test(label) ? 1 : 0);

/** A label starts with its element, but CA1 may be calcium or a carbon. The declared elements settle that. */
function speciesOfLabel(label: string, declared: string[]): Species | undefined {
  if (/^Wat/i.test(label)) return { element: 'O' };
  const letters = label.match(/^[a-z]*/i)?.[0] ?? '';
  const [two, one] = [speciesOf(letters.slice(0, 2)), speciesOf(letters.slice(0, 1))];
  if (letters.length === 1 || (two && /^[A-Z][a-z]/.test(letters))) return two;
  if (declared.length > 0) return [two, one].find((species) => species && declared.includes(species.element)) ?? two;
  if (two && one && !one.isotope) {
    throw new Rejection(
      `The label "${label}" may mean ${two.element} or ${one.element}. Add _atom_site_type_symbol or _chemical_formula_sum.`,
    );
  }
  return two ?? (hydrogensImpliedBy(label) > 0 ? one : undefined);
}

/** The names on a site with their shares. The Pauling File writes a shared site as "0.8Nb + 0.2Zr". */
function mixtureOf(type: string): [string, number][] {
  const parts = type.split(/\s*\+\s*(?=[\d.])/).map((part) => part.match(/^(\d*\.?\d+)(?:\(\d+\))?([a-z].*)$/i));
  if (parts.every((part) => part !== null)) return parts.map(([, share, name = '']) => [name, Number(share)]);
  const [first, second] = type.split(/\s*[/,]\s*|\s\+\s/).map(speciesOf);
  if (first && second && first.element !== second.element)
    throw new Rejection(`The site "${type}" names several elements. Give each a row of its own, with its occupancy.`);
  return [[type, 1]];
}

/** The rows of the atom list, before symmetry. Dummy and empty sites hold no atom and are left out. */
export function listedAtoms(block: CifBlock, text: string, declaredElements: string[]): FileSite[] {
  const column = (name: string) => block.column(`_atom_site_${name}`);
  const [labels, types, flags] = [column('label'), column('type_symbol'), column('calc_flag')];
  const [occupancies, hydrogens] = [column('occupancy'), column('attached_hydrogens')];
  const coordinates = triple((i) => column(`fract_${AXES[i]}`));
  // Old exports of the ICSD write a zero as a full stop, which otherwise means that there is no value.
  const omitsZeros =
    /-ICSD$/i.test(block.name) &&
    !flags.some(Boolean) &&
    !types.some((type, row) => /^[HD](?![a-z])/.test(type) && !coordinates[0][row]);
  const rows = [...coordinates[0].keys()];
  refuseCutCoordinate(
    text,
    rows.flatMap((row) => coordinates.map((values) => values[row] ?? '')),
  );

  return rows.flatMap((row): FileSite[] => {
    const [label, type] = [labels[row] || types[row] || '', types[row]];
    const numberIn = (values: string[], name: string) =>
      cifNumber(values[row], `_atom_site_${name} of atom "${label}"`);
    const occupancy = occupancies[row] ? numberIn(occupancies, 'occupancy') : 1;
    if (occupancy === 0 || flags[row]?.toLowerCase() === 'dum') return [];
    const position = triple((i) =>
      omitsZeros && !coordinates[i][row] ? 0 : numberIn(coordinates[i], `fract_${AXES[i]}`),
    );
    return mixtureOf(type || label).map(([name, share]) => {
      const species = (type && speciesOf(name)) || speciesOfLabel(name, declaredElements);
      if (!species) {
        throw new Rejection(
          `"${name}" in row ${row + 1} of the atom list is not a chemical element. Check its spelling.`,
        );
      }
      const hinted = Math.max(hydrogensImpliedBy(label), hydrogensImpliedBy(name));
      const implied = species.element === 'O' && declaredElements.length === 0 ? hinted : 0;
      return {
        ...species,
        label,
        position,
        occupancy: occupancy * share,
        attachedHydrogens: hydrogens[row] ? numberIn(hydrogens, 'attached_hydrogens') : implied,
      };
    });
  });
}
