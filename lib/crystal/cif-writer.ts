import { compositionOf, formatFormula } from './formula.ts';
import { rightHanded } from './handedness.ts';
import { parametersOf, volumeOf } from './lattice.ts';
import { momentOf } from './moments.ts';
import { plainLabel, type Site, type Structure } from './structure.ts';
import { apply, inverse, norm, triple } from './vector.ts';

const decimal = (value: number) => value.toFixed(10);

/** A CIF tells atoms apart by label, so those that share one are numbered. */
function uniqueLabels(sites: Site[]): string[] {
  const taken = new Set<string>();
  return sites.map((site, i) => {
    let label = plainLabel(site) ?? `${site.element}${i + 1}`;
    while (taken.has(label)) label += `_${i + 1}`;
    taken.add(label);
    return label;
  });
}

/** The part that makes it a magnetic CIF. Components are in μB along unit vectors parallel to the cell's. */
function magneticLines({ lattice, sites }: Structure, labels: string[]): string[] {
  if (!sites.some((site) => site.moment)) return [];
  const toFractional = inverse(lattice);
  const components = (site: Site) => triple((i) => apply(momentOf(site), toFractional)[i] * norm(lattice[i]));
  return [
    "_space_group_magn.name_BNS 'P 1'",
    '_space_group_magn.number_BNS 1.1',
    ...['operation', 'centering'].flatMap((kind) => [
      'loop_',
      `_space_group_symop_magn_${kind}.id`,
      `_space_group_symop_magn_${kind}.xyz`,
      '1 x,y,z,+1',
    ]),
    'loop_',
    ...['label', 'crystalaxis_x', 'crystalaxis_y', 'crystalaxis_z'].map((name) => `_atom_site_moment.${name}`),
    ...sites.flatMap((site, i) => (site.moment ? `${labels[i]} ${components(site).map(decimal).join(' ')}` : [])),
  ];
}

/** Every atom listed, in P1. The title becomes a comment, and a data block name made of its harmless characters. */
export function writeCif(structure: Structure, title: string): string {
  // Lengths and angles always describe right-handed axes, so left-handed ones would come back as the mirror image.
  const { lattice, sites } = rightHanded(structure);
  const { a, b, c, alpha, beta, gamma } = parametersOf(lattice);
  const labels = uniqueLabels(sites);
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
    ...sites.map(({ element, position }, i) => `${labels[i]} ${element} ${position.map(decimal).join(' ')} 1`),
    ...magneticLines({ lattice, sites }, labels),
    '',
  ].join('\n');
}
