import { expect, test } from '@jest/globals';
import { info, read, refusal } from './service.ts';

const ATOM_LOOP = 'loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n';
const cubic = (a: number, header: string, atoms: string) => `data_sample
${['a', 'b', 'c'].map((axis) => `_cell_length_${axis} ${a}(2)`).join('\n')}
${['alpha', 'beta', 'gamma'].map((angle) => `_cell_angle_${angle} 90`).join('\n')}
${header}
${ATOM_LOOP}${atoms}
`;
const GROUP = "_symmetry_space_group_name_H-M 'F m -3 m'";
const FORMULA = "_chemical_formula_sum 'Mg O'";
const CENTRING = "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n'x, 1/2+y, 1/2+z'\n+X+0.5,Y,Z+.5\nx+1/2,y+1/2,z\n";
const ATOMS = 'Mg1 0 0 0\nO1 0.5 0.5 0.5';
const MGO = cubic(4.2, `${FORMULA}\n${GROUP}`, ATOMS);

test.each([
  ['a group name', MGO],
  ['a Hall symbol', cubic(4.2, "_space_group_name_Hall '-F 4 2 3'", ATOMS)],
  ['a group number', cubic(4.2, '_space_group_IT_number 225', ATOMS)],
  ['operations', cubic(4.2, CENTRING, ATOMS)],
  ['equivalent atoms listed again', cubic(4.2, GROUP, `${ATOMS}\nO2 0.5 0 0`)],
  ['dotted tags', MGO.replaceAll('_cell_', '_cell.').replaceAll('_atom_site_', '_atom_site.')],
  ['capitals', MGO.toUpperCase()],
  ['small letters', MGO.toLowerCase()],
  ['a byte-order mark and CRLF', `\uFEFF${MGO.replaceAll('\n', '\r\n')}`],
  ['a block without atoms', `data_global\n_journal_year 1963\n${MGO}`],
  ['the same block twice', MGO + MGO],
])('a CIF with %s reads', async (_, text) => {
  expect(await info(text)).toEqual({
    formula: 'MgO',
    sites: 8,
    volume: expect.closeTo(4.2 ** 3),
    spaceGroup: 225,
    ordered: true,
  });
});

test.each([
  ['another formula', MGO.replace('Mg O', 'Mg O2'), /declares the formula Mg O2.*Mg4O4/],
  ['another Z', MGO.replace(FORMULA, `${FORMULA}\n_cell_formula_units_Z 8`), /8 units/],
  ['a missing row', MGO.replace(/O1.*\n/, ''), /Mg O.*Mg4\./],
  ['half a row', MGO.slice(0, -5), /truncated \(line \d+/],
  ['no atoms', MGO.slice(0, MGO.indexOf('loop_')), /no atoms/],
  ['a missing angle', MGO.replace('_cell_angle_gamma 90', ''), /_cell_angle_gamma has no value/],
  ['two values of a length', MGO.replace(FORMULA, '_cell_length_a 5'), /_cell_length_a is given twice/],
  ['impossible angles', MGO.replaceAll(' 90', ' 130'), /zero volume/],
  ['a cell against its group', MGO.replace('_c 4.2', '_c 5.2'), /does not fit its cell/],
  ['a missing operation', cubic(4.2, CENTRING.replace('x+1/2,y+1/2,z\n', ''), ATOMS), /do not form a group/],
  ['only the identity of its group', cubic(4.2, `${GROUP}\n_symmetry_equiv_pos_as_xyz x,y,z`, ATOMS), /lists only 1/],
  ['an unknown group', MGO.replace('F m -3 m', 'Q 7'), /"Q 7"/],
  ['an unknown element', MGO.replace('O1', 'Xx1'), /"Xx1" in row 2/],
  ['an ambiguous label', cubic(4.2, GROUP, 'CO1 0 0 0'), /Co or C/],
  ['water without hydrogen', cubic(4.2, GROUP, 'Wat1 0 0 0'), /lacks positions for hydrogen/],
  ['an atom twice', cubic(4.2, GROUP, `${ATOMS}\nO2 0.5 0.5 0.5`), /\(O1\) and .*\(O2\) are 0\.000 Å/],
  [
    'two structures',
    MGO + MGO.replace('sample', 'hot').replaceAll('4.2', '4.3'),
    /2 structures \(data_sample, data_hot\)/,
  ],
  ['a moment without components', `${MGO}_atom_site_moment.label Mg1\n`, /crystalaxis_x/],
])('a CIF with %s is refused', async (_, text, message) => {
  expect(await refusal(read(text))).toMatch(message);
});

test('a name with two origins needs something that decides between them', async () => {
  const silicon = (name: string, more = '') =>
    cubic(5.43, `_symmetry_space_group_name_H-M '${name}'\n${more}`, 'Si 0 0 0');
  expect(await refusal(read(silicon('F d -3 m')))).toMatch(/two origins/);
  expect(await info(silicon('F d -3 m :1'))).toMatchObject({ sites: 8 });
  expect(await info(silicon('F d -3 m Z'))).toMatchObject({ sites: 16 });
  expect(await info(silicon('F d -3 m', '_chemical_formula_sum Si\n_cell_formula_units_Z 8'))).toMatchObject({
    sites: 8,
  });
});
