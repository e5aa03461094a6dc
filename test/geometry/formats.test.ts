import { describe, expect, test } from '@jest/globals';
import { describeFiles } from '#lib/tasks/geometry.ts';
import { info, read, refusal, run } from './service.ts';

const XYZ = `2
Lattice="2.87 0 0 0 2.87 0 0 0 2.87" Properties=species:S:1:pos:R:3:magmoms:R:1 pbc="T T T"
Cr 0.0000 0.0000 0.0000 0.6
Cr 1.4350 1.4350 1.4350 -0.6
`;
const MCIF = `data_Cr
${['a', 'b', 'c'].map((axis) => `_cell_length_${axis} 2.87`).join('\n')}
${['alpha', 'beta', 'gamma'].map((angle) => `_cell_angle_${angle} 90`).join('\n')}
loop_ _space_group_symop_magn_operation.xyz
x,y,z,+1
-x,-y,-z,+1
loop_ _space_group_symop_magn_centering.xyz
x,y,z,+1
x+1/2,y+1/2,z+1/2,-1
loop_ _atom_site_label _atom_site_type_symbol _atom_site_fract_x _atom_site_fract_y _atom_site_fract_z
Cr1 Cr 0 0 0
loop_ _atom_site_moment.label
_atom_site_moment.crystalaxis_x _atom_site_moment.crystalaxis_y _atom_site_moment.crystalaxis_z
Cr1 0 0 0.6(1)
`;
const PW = `&control prefix = 'a/b' /
&system ibrav = 1, A = 2.87, nat = 2, ntyp = 2 ! a comment with a / in it
  nspin = 2, starting_magnetization = 0.1, -0.1
/
ATOMIC_SPECIES
Cru 52 Cr.upf
Crd 52 Cr.upf
ATOMIC_POSITIONS {crystal}
Cru 0 0 0
Crd 1/2 2^(-1) 1-5.d-1
`;
const site = (at: number, magmom: number) => ({
  species: [{ element: 'Cr', occu: 1 }],
  abc: [at, at, at],
  properties: { magmom },
});
const CUBE = [0, 1, 2].map((i) => [0, 1, 2].map((j) => (i === j ? 2.87 : 0)));
const PYMATGEN = JSON.stringify({ lattice: { matrix: CUBE }, sites: [site(0, 0.6), site(0.5, -0.6)] }, null, 1);
const attributes = { lattice_vectors: CUBE, cartesian_site_positions: [[0, 0, 0]], species_at_sites: ['A'] };
const optimade = (species: object) =>
  JSON.stringify({ data: { attributes: { ...attributes, species: [{ name: 'A', ...species }] } } });

describe.each(Object.entries({ XYZ, MCIF, PW, PYMATGEN }))('antiferromagnetic chromium as %s', (name, text) => {
  test('is bcc by its atoms, and keeps its magnetic cell for a study', async () => {
    expect(await info(text)).toMatchObject({ formula: 'Cr', sites: 2, spaceGroup: 229 });
    const { structure, symmetry, known } = await read(text, { phase: 'bcc' });
    expect([structure.sites.length, symmetry.spaceGroup, known.magnetism]).toEqual([2, 221, 'antiferromagnetic']);
  });

  test('reads the same however it was saved', async () => {
    const variants = [`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n\r\n`, text.replaceAll(' ', '\t')];
    if (name !== 'PYMATGEN') variants.push(text.toUpperCase(), text.toLowerCase());
    for (const variant of variants) {
      expect(await info(variant)).toEqual(await info(text));
      expect((await read(variant)).known.magnetism).toBe('antiferromagnetic');
    }
  });
});

test.each([
  ['0.6', 'V', 'ferromagnetic', 1],
  ['0.6', 'Cr', 'antiferromagnetic', 1],
  ['-0.3', 'V', 'ferrimagnetic', 2],
])('moments of 0.6 and %s make %s %s', async (moment, element, magnetism, atoms) => {
  const { known, structure } = await read(XYZ.replace('-0.6', moment).replaceAll('Cr', element));
  expect([known.magnetism, structure.sites.length]).toEqual([magnetism, atoms]);
});

test('a plain xyz is a molecule, and of several frames the first is read', async () => {
  const frame = (length: number) => `2\nnitrogen\nN 0 0 0\n7 0 0 ${length}\n`;
  const { structure, hasVacuum, provenance } = await read(frame(1.1) + frame(1.3));
  expect([hasVacuum, structure.lattice[2][2]]).toEqual([true, expect.closeTo(13.1)]);
  expect(provenance.join()).toMatch(/molecule.*2 frames/);
});

test("OQMD's three digits are symmetrised with a tolerance that is stated", async () => {
  const unit_cell = [
    [6, 0, 0],
    [-3, 5.196152, 0],
    [0, 0, 9.6],
  ];
  const row = { name: 'Cs', unit_cell, sites: ['Cs @ 0.333 0.667 0.25', 'Cs @ 0.667 0.333 0.75'] };
  const poscar = `Cs\n1\n${unit_cell.map((vector) => vector.join(' ')).join('\n')}\nCs\n2\nDirect\n0.333 0.667 0.25\n0.667 0.333 0.75\n`;
  for (const text of [JSON.stringify({ data: [row] }), poscar]) {
    const { symmetry, provenance } = await read(text);
    expect(symmetry).toMatchObject({ spaceGroup: 194, tolerance: 0.013 });
    expect(provenance.join()).toMatch(/three digits/);
  }
});

test.each([
  ['a frame cut short', XYZ.replace(/Cr 1.*\n/, ''), /ends at line 3.*truncated/],
  ['a row cut short', XYZ.slice(0, -6), /Line 4/],
  ['a cut Lattice', XYZ.replace(' 0 2.87"', '"'), /Lattice on line 2/],
  ['a flat Lattice', XYZ.replace('0 2.87"', '0 0"'), /zero volume/],
  ['an unknown element', XYZ.replace('Cr 1', 'Xx 1'), /"Xx" on line 4/],
  ['too many atoms', XYZ.replace('2', '30000'), /limit of 20000/],
  ['occupancies from ASE', XYZ.replace('pbc', 'occupancy="_JSON {\\"0\\": {\\"Cr\\": 0.5}}" pbc'), /partial/],
  ['a modulation', `${MCIF}_cell_wave_vector_x 0.95\n`, /incommensurate/],
  ['a moment that its site forbids', MCIF.replace('-z,+1', '-z,-1'), /"Cr1" contradicts/],
  ['a moment of no atom', MCIF.replace('Cr1 0 0 0.6', 'Cr2 0 0 0.6'), /"Cr2"/],
  ['an element list on one site', MCIF.replace('Cr1 Cr', 'Cr1 Cr/Fe'), /several elements/],
  ['a mixture on one site', MCIF.replace('Cr1 Cr', "Cr1 '0.8Cr + 0.2(1)Fe'"), /partial occupancies, such as 0.8/],
  ['a charge', PW.replace('nspin', 'tot_charge = -1, nspin'), /net charge of -1/],
  ['too few atoms', PW.replace('nat = 2', 'nat = 3'), /line 8 has 2 of its 3 rows/],
  ['more atoms than nat', PW.replace('nat = 2', 'nat = 1'), /Line 10 holds another atom/],
  ['a missing ratio', PW.replace('ibrav = 1', 'ibrav = 4'), /positive C/],
  ['an unknown unit', PW.replace('crystal', 'nm'), /Line 8/],
  ['a label against its pseudopotential', PW.replace('Crd 52 Cr', 'Crd 52 Fe'), /another element/],
  ['cut JSON', PYMATGEN.slice(0, -9), /truncated/],
  ['a site without a position', PYMATGEN.replace('"abc"', '"cba"'), /sites\[0\]\.abc/],
  ['two structures', `[${PYMATGEN},${PYMATGEN}]`, /2 structures/],
  ['a vacancy', optimade({ chemical_symbols: ['Cr', 'vacancy'], concentration: [0.9, 0.1] }), /partial/],
  [
    'unplaced hydrogen',
    optimade({ chemical_symbols: ['O'], concentration: [1], attached: ['H'], nattached: [2] }),
    /hydrogen/,
  ],
])('a file with %s is refused', async (_, text, message) => {
  expect(await refusal(read(text))).toMatch(message);
});

test('one bad file among many does not stop the rest', async () => {
  const contents = [XYZ, 'nothing', PW].map((text, i) => ({ name: `file${i}`, base64: btoa(text) }));
  expect(await run(describeFiles, contents)).toEqual([
    await info(XYZ),
    { status: 'rejected', reason: expect.stringContaining('file1') },
    await info(PW),
  ]);
});
