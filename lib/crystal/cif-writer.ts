import { compositionOf, formatFormula } from './formula.ts';
import { rightHanded } from './handedness.ts';
import { parametersOf, volumeOf } from './lattice.ts';
import type { Structure } from './structure.ts';

const decimal = (value: number) => value.toFixed(10);

/** Every atom listed, in P1. The title becomes a comment, and a data block name made of its harmless characters. */
export function writeCif(structure: Structure, title: string): string {
  // Lengths and angles always describe right-handed axes, so left-handed ones would come back as the mirror image.
  const { lattice, sites } = rightHanded(structure);
  const { a, b, c, alpha, beta, gamma } = parametersOf(lattice);
  const formula = Object.entries(compositionOf(structure)).map(([element, count]) =>
    formatFormula({ [element]: count }),
  );
  return [
    `# ${title.replace(/[\p{C}\s]+/gu, ' ').slice(0, 200)}`,
    `data_${title.replace(/[^A-Za-z0-9.-]+/g, '_').slice(0, 70) || 'structure'}`,
    `_chemical_formula_sum '${formula.join(' ')}'`,
    `_cell_length_a ${decimal(a)}`,
    `_cell_length_b ${decimal(b)}`,
    `_cell_length_c ${decimal(c)}`,
    `_cell_angle_alpha ${decimal(alpha)}`,
    `_cell_angle_beta ${decimal(beta)}`,
    `_cell_angle_gamma ${decimal(gamma)}`,
    `_cell_volume ${decimal(volumeOf(lattice))}`,
    '_cell_formula_units_Z 1',
    "_symmetry_space_group_name_H-M 'P 1'",
    '_symmetry_Int_Tables_number 1',
    'loop_',
    '_symmetry_equiv_pos_as_xyz',
    "'x, y, z'",
    'loop_',
    ...['label', 'type_symbol', 'fract_x', 'fract_y', 'fract_z', 'occupancy'].map((name) => `_atom_site_${name}`),
    ...sites.map(({ element, position }, i) => `${element}${i + 1} ${element} ${position.map(decimal).join(' ')} 1`),
    '',
  ].join('\n');
}
