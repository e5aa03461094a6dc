import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parseFormula, sameComposition } from '#lib/crystal/formula.ts';
import { findMaterial } from '#lib/tasks/geometry.ts';
import { largestDifference, numbersOf } from '../crystal/arbitraries.ts';
import { describeWithSharedData, sharedData } from '../support/shared-data.ts';
import { info, read, refusal, run } from './service.ts';

const contentOf = (...path: string[]) => readFileSync(join(sharedData, ...path));
const expectedIn = (folder: string): [string, any][] =>
  Object.entries(JSON.parse(String(contentOf(folder, 'expected.json'))).files);

describeWithSharedData('public structure files', () => {
  test.each(expectedIn('structures'))('%s', async (name, { formula, sites, volume, spaceGroup }) => {
    const content = contentOf('structures', name);
    const found = await info(content);
    expect(found).toEqual({
      formula: found.formula,
      sites,
      volume: expect.closeTo(volume, 2),
      spaceGroup,
      ordered: true,
    });
    expect(parseFormula(found.formula)).toEqual(parseFormula(formula));
    expect(await read(content)).toMatchObject({ formula: found.formula, hasVacuum: /slab|molecule|H2-/.test(name) });
  });

  test.each(expectedIn('disordered'))('%s is described, and refused for a study', async (name, expected) => {
    const content = contentOf('disordered', name);
    const found = await info(content);
    const { D, ...others } = expected.cellComposition;
    const composition = parseFormula(found.formula.replace(/D(?!y)/, 'H'));
    expect(sameComposition(composition, { ...others, ...(D && { H: D }) }, 1e-3)).toBe(true);
    expect(found.volume).toBeCloseTo(expected.volume, 2);
    expect(found.ordered).toBe(expected.disorder.join() === 'missing-hydrogen');
    expect(await refusal(read(content))).toMatch(found.ordered ? /hydrogen/ : /partial occupancies/);
  });

  test.each(['paper/Si', 'paper/MgO', 'paper/TiO2-anatase', 'paper/CaTiO3-Pnma', 'cif/Bi', 'cif/GaAs', 'cif/graphite'])(
    '%s.cif gives the cell that the library has from the same source',
    async (name) => {
      const { formula, phase, structure } = await read(contentOf('structures', `${name}.cif`));
      const entry = await run(findMaterial, { formula, phase });
      expect(largestDifference(numbersOf(structure), numbersOf(entry.structure))).toBeLessThan(1e-5);
    },
  );
});
