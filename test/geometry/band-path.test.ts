import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { reciprocal } from '#lib/crystal/lattice.ts';
import { apply, norm } from '#lib/crystal/vector.ts';
import { findBandPath, findMaterial } from '#lib/tasks/geometry.ts';
import { redescriptions, SEEDED } from '../crystal/arbitraries.ts';
import { run } from './service.ts';

test('X of silicon lies 2π/a from Γ, in whichever cell is given', async () => {
  const { structure, symmetry } = await run(findMaterial, { formula: 'Si' });
  await fc.assert(
    fc.property(redescriptions, async (redescribe) => {
      const given = redescribe(structure);
      const [first] = (await run(findBandPath, given)).segments;
      expect(first).toMatchObject({ from: 'Γ', to: 'X' });
      expect(norm(apply(first.end, reciprocal(given.lattice)))).toBeCloseTo((2 * Math.PI) / symmetry.conventional.a, 8);
    }),
    { ...SEEDED, numRuns: 10 },
  );
});

test('labels are Unicode', async () => {
  const { segments } = await run(findBandPath, (await run(findMaterial, { formula: 'P' })).structure);
  expect(segments.flatMap((segment: any) => [segment.from, segment.to])).toContain('Σ₀');
});
