import { expect, test } from '@jest/globals';
import { antiferromagneticNiO, crystal, pattern, reference } from './crystals.ts';

const indices = ({ peaks }) => peaks.map(({ miller }) => miller.join(''));

test.each([
  ['Si', '111', 28.47],
  ['Cu', '111', 43.35],
  ['Pt', '111', 39.8],
  ['Fe', '110', 44.71],
  ['Mg', '101', 36.65],
])('the strongest peak of %s is %s', async (formula, miller, twoTheta) => {
  const strongest = (await pattern(crystal(formula))).peaks.find(({ intensity }) => intensity === 100);
  expect([strongest.miller.join(''), strongest.twoTheta]).toEqual([miller, expect.closeTo(twoTheta, 1)]);
});

test('forbidden reflections are absent, and magnetic order adds none', async () => {
  expect(indices(await pattern(crystal('Si')))).toEqual(['111', '220', '311', '400', '331', '422']);
  expect(indices(await pattern(antiferromagneticNiO()))).toEqual(['111', '200', '220', '311', '222']);
});

test("intensities follow gemmi's structure factors", async () => {
  const structure = crystal('TiO2', 'brookite');
  const { wavelength, peaks } = await pattern(structure, { radiation: 'Mo', range: [5, 40] });
  const lines = await reference('powder_lines', { structure, spacing: wavelength / 2 / Math.sin(Math.PI / 9) });
  const weighted = lines.map(([spacing, strength]) => {
    const sine = wavelength / 2 / spacing;
    return [spacing, (strength * (1 + (1 - 2 * sine ** 2) ** 2)) / (sine ** 2 * Math.sqrt(1 - sine ** 2))];
  });
  const total = (rows) => rows.reduce((sum, [, intensity]) => sum + intensity, 0);
  const expected = peaks.map((peak) => total(weighted.filter(([spacing]) => Math.abs(spacing - peak.spacing) < 1e-6)));
  expect(peaks.map(({ intensity }) => intensity)).toEqual(
    expected.map((each) => expect.closeTo((100 * each) / Math.max(...expected), 2)),
  );
  expect(expected.reduce((sum, each) => sum + each) / total(weighted)).toBeCloseTo(1, 4);
}, 300_000);

test('a range with no peaks, or beyond the form factors, is refused', async () => {
  await expect(pattern(crystal('Cu'), { range: [10, 20] })).rejects.toThrow(/No peak/);
  await expect(pattern(crystal('Cu'), { radiation: 0.2 })).rejects.toThrow(/up to 2θ = 47°/);
});
