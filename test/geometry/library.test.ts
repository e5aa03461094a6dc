import { expect, test } from '@jest/globals';
import { elementOf } from '#lib/crystal/elements.ts';
import { compositionOf, reduced } from '#lib/crystal/formula.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { findMaterial, listCatalogue } from '#lib/tasks/geometry.ts';
import { libraryEntries } from '../../services/geometry/library/entries.ts';
import { refusal, run } from './service.ts';

const find = (formula: string, phase?: string, lattice?: object) => run(findMaterial, { formula, phase, lattice });
const NOBLE_GASES = ['He', 'Ne', 'Ar', 'Kr', 'Xe', 'Rn'];

test.each(libraryEntries())(
  '$formula ($phase) has its group, composition and bonds, by each of its names',
  async (entry) => {
    const material = await find(entry.formula, entry.phase);
    const { structure, symmetry } = material;
    expect(symmetry.spaceGroup).toBe(entry.spaceGroup);
    expect(reduced(compositionOf(structure))).toEqual(entry.composition);
    expect(material.hasVacuum).toBe(false);
    expect(entry.source).toMatch(
      /\((COD|AMCSD|AFLOW prototype) \w+\)$|ASE|Dans_Diffraction|\(\d{4}\)|pymatgen|AFLOW|Encyclopedia|Walsh|mp-\d+/,
    );

    const neighboursOf = neighbourFinder(structure, 6);
    const radius = (atom: number) => elementOf(structure.sites[atom].element).covalentRadius;
    const bonds = structure.sites.map((_: unknown, atom: number) =>
      Math.min(...neighboursOf(atom).map(({ index, distance }) => distance / (radius(atom) + radius(index)))),
    );
    expect(Math.min(...bonds)).toBeGreaterThan(0.65);
    if (!NOBLE_GASES.includes(entry.formula)) expect(Math.max(...bonds)).toBeLessThan(1.35);

    for (const name of entry.names) expect(await find(name.toUpperCase(), entry.phase)).toEqual(material);
    for (const mineral of entry.minerals) expect((await find(mineral)).structure).toEqual(structure);
  },
);

test('a formula has distinct phases and one default at most, and a name means one thing', async () => {
  const catalogue: any[] = await run(listCatalogue, {});
  const substances = [...Map.groupBy(catalogue, (entry) => entry.formula).values()];
  for (const entries of substances) {
    expect(new Set(entries.map((entry) => entry.phase)).size).toBe(entries.length);
    expect(entries.filter((entry) => entry.isDefault).length).toBeLessThan(2);
  }
  const names = [...substances.flatMap(([entry]) => entry.names), ...catalogue.flatMap((entry) => entry.minerals)];
  expect(new Set(names).size).toBe(names.length);
});

test.each([
  ['OMg', undefined, 'MgO', 'rocksalt'],
  ['Aluminum', undefined, 'Al', 'fcc'],
  ['sulphur', undefined, 'S', 'alpha'],
  ['Tin', undefined, 'Sn', 'beta'],
  ['TiN', undefined, 'TiN', 'rocksalt'],
  ['Fe', 'γ', 'Fe', 'fcc'],
  ['iron', 'Body Centred Cubic', 'Fe', 'bcc'],
  ['TiO₂', 'ANATASE', 'TiO2', 'anatase'],
  ['α-quartz', undefined, 'SiO2', 'quartz'],
])('%s in phase %s is %s, %s', async (name, asked, formula, phase) => {
  expect(await find(name, asked)).toMatchObject({ formula, phase });
});

test('the default phase comes with its alternatives', async () => {
  const iron = await find('Fe');
  expect(iron.known).toEqual({ character: 'metal', magnetism: 'ferromagnetic' });
  expect(iron.provenance.join(' ')).toMatch(/usual one, bcc.*also has: fcc/);
});

test.each([
  ['TiO2', undefined, /Which phase.*rutile, anatase, brookite/],
  ['carbon', undefined, /Which phase.*diamond, graphite/],
  ['BaTiO3', 'perovskite', /Which phase/],
  ['Cu', 'omega', /no phase "omega" of Cu.*fcc/],
  ['anatase', 'rutile', /anatase TiO2, not "rutile"/],
  ['O2', undefined, /molecule/],
  ['CO', undefined, /not in the built-in library.*Attach/],
  ['Xx', undefined, /not a chemical element/],
  ['kryptonite', undefined, /not a name/],
])('%s in phase %s is refused', async (name, phase, message) => {
  expect(await refusal(find(name, phase))).toMatch(message);
});

test('lattice lengths follow the symmetry, and the provenance says what became of each', async () => {
  expect((await find('Si', undefined, { a: 5.5 })).symmetry.conventional).toMatchObject({ a: 5.5, b: 5.5, c: 5.5 });
  const zinc = await find('Zn', undefined, { a: 2.7 });
  expect(zinc.symmetry.conventional).toMatchObject({ b: 2.7, c: (await find('Zn')).symmetry.conventional.c });
  expect(zinc.provenance.join(' ')).toMatch(/b follows a.*c was not given/);
  const strained = await find('Fe', undefined, { a: 2.8, c: 3 });
  expect(strained.provenance.join(' ')).toMatch(/from Im-3m to I4\/mmm/);
  expect(await refusal(find('Si', undefined, { a: 2 }))).toMatch(/overlap.*0\.866 Å/);
  expect(await refusal(find('Fe', undefined, { a: 2.8, c: 2.8005 }))).toMatch(/differ too little/);
});
