import { Rejection } from '#lib/errors.ts';
import { XrdOptions } from '#lib/study/operations.ts';
import { diffract } from '#lib/tasks/building.ts';
import type { Found } from '../../lab/notebook.ts';
import { defineRecipe } from '../recipe.ts';
import { words } from './words.ts';

/** The table in the step's folder has them all. */
const PEAKS_ANSWERED = 8;

export const xrd = defineRecipe({
  name: 'xrd',
  title: 'Powder diffraction pattern',
  options: XrdOptions,
  words,
  effort: () => 0,

  async run(lab, options) {
    const { name, structure, hasVacuum } = lab.material;
    if (hasVacuum)
      throw new Rejection(
        `${name} has vacuum in its cell, and a powder pattern needs a bulk crystal. Do you have the bulk structure?`,
      );
    if (lab.material.latticeGuessed)
      throw new Rejection(
        `${name} was built on a prototype, so its lattice is only a guess. Can it be relaxed first, or can you give its lattice?`,
      );
    const { wavelength, peaks } = await lab.call(diffract, { structure, options });
    const [from, to] = options.range;
    if (peaks.length === 0)
      throw new Rejection(`${name} has no reflection between ${from}° and ${to}°. Can the range be wider?`);
    lab.notes.describe(
      `The powder pattern was calculated for X-rays of ${wavelength} Å from atomic scattering factors, with the Lorentz-polarisation factor and without thermal motion.`,
    );

    const rows = peaks.map(
      ({ twoTheta, intensity, spacing, miller }) =>
        `${twoTheta.toFixed(4)},${intensity.toFixed(3)},${spacing.toFixed(5)},(${miller.join(' ')})`,
    );
    const evidence = await lab.keep(
      'peaks',
      'peaks.csv',
      ['two_theta_deg,intensity,spacing_angstrom,indices', ...rows, ''].join('\n'),
    );
    const strongest = peaks.toSorted((a, b) => b.intensity - a.intensity).slice(0, PEAKS_ANSWERED);
    const outline = [
      [from, 0],
      ...peaks.flatMap(({ twoTheta, intensity }) => [0, intensity, 0].map((y) => [twoTheta, y] as const)),
      [to, 0],
    ] as const;
    return {
      answers: strongest.map(
        ({ twoTheta, miller, intensity }): Found => ({
          quantity: 'xrd_peak',
          value: twoTheta,
          at: { miller, intensity: Number(intensity.toFixed(1)) },
          evidence,
        }),
      ),
      checks: [],
      plots: [
        {
          name: 'xrd',
          caption: `Powder diffraction pattern of ${name} at ${wavelength} Å. The strongest peak is (${strongest[0]?.miller.join(' ')}).`,
          x: { label: '2θ (degrees)', range: options.range },
          y: { label: 'Intensity (%)' },
          series: [{ name: 'Intensity', mark: 'line', x: outline.map(([x]) => x), y: outline.map(([, y]) => y) }],
        },
      ],
      structure,
    };
  },
});
