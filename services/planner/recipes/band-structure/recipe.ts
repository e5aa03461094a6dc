import type { Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Plot } from '#lib/study/findings.ts';
import { type BandEdges, readBands } from '#lib/tasks/analyzer.ts';
import { findBandPath } from '#lib/tasks/geometry.ts';
import { magneticAnswers } from '../../lab/magnetism.ts';
import type { Found } from '../../lab/notebook.ts';
import { defineRecipe } from '../recipe.ts';
import { relaxationEffort, relaxesFirst, startingPoint } from '../relaxation.ts';
import { gapOf, searchGap } from './gap-search.ts';
import { options } from './options.ts';
import { placeOnPath, type SampledPath, samplePath } from './path.ts';
import { words } from './words.ts';

/** In 1/Å. */
const PATH_SPACING = { fast: 0.1, balanced: 0.05, precise: 0.025, reference: 0.025 };

/** In eV: how far the plot reaches below the valence edge, and above the conduction edge. */
const WINDOW = { below: 13, above: 6 };

/** In eV. An indirect gap that undercuts the direct one by less than this cannot be told from it. */
const SAME_GAP = 0.003;

export const bandStructure = defineRecipe({
  name: 'band-structure',
  title: 'Band structure',
  options,
  words,
  effort: (lab, { geometry }) => 8 + (relaxesFirst(lab, geometry, 'relaxed') ? relaxationEffort(lab) : 0),

  async run(lab, { geometry }) {
    const { structure, near } = await startingPoint(lab, geometry, 'relaxed');
    const dft = await lab.dft(structure, { stage: 'bands' });
    const scf = await dft.run(structure, { label: 'scf', near });
    const path = samplePath(
      await lab.call(findBandPath, structure),
      structure.lattice,
      PATH_SPACING[lab.method.protocol],
    );
    lab.notes.describe(
      `From the self-consistent density, bands were calculated without spin-orbit coupling at ${path.kPoints.length} points along the standard path ${path.ticks.map(({ label }) => label).join('–')} [@seekpath].`,
    );

    const alongPath = dft.statesOf(scf, 'bands', { kind: 'k-list', kPoints: path.kPoints, aboveFermiEv: WINDOW.above });
    const { edges, evidence, checks } = await searchGap(lab, dft, scf, alongPath);
    lab.notes.describe(
      'These are Kohn-Sham gaps, which with PBE usually lie 30 to 50% below measured ones, and can vanish for a narrow-gap semiconductor.',
    );
    const bands = await lab.call(readBands, { xml: defined((await alongPath).files['pw.xml']) });

    return {
      answers: [...gapAnswers(edges, path, evidence), ...magneticAnswers(scf)],
      checks,
      plots: [bandPlot(lab.material.name, path, bands, edges, scf.fermiEnergy)],
      structure,
    };
  },
});

function gapAnswers(edges: BandEdges | null, path: SampledPath, evidence: string[]): Found[] {
  if (!edges) {
    return [
      { quantity: 'band_gap', value: 0, evidence },
      { quantity: 'band_gap_kind', value: 'metallic', evidence },
    ];
  }
  const place = (k: Vec3) => placeOnPath(path, k) ?? `k = (${k.map((x) => x.toFixed(3)).join(', ')})`;
  const direct = edges.smallestDirectGap - gapOf(edges) < SAME_GAP;
  const at = { valenceMaximum: place(edges.valence.k), conductionMinimum: place(edges.conduction.k) };
  return [
    { quantity: 'band_gap', value: gapOf(edges), evidence },
    { quantity: 'band_gap_kind', value: direct ? 'direct' : 'indirect', at, evidence },
    ...(direct ? [] : [{ quantity: 'direct_band_gap', value: edges.smallestDirectGap, evidence } as const]),
  ];
}

function bandPlot(
  material: string,
  path: SampledPath,
  bands: number[][][],
  edges: BandEdges | null,
  fermiEnergy: number,
): Plot {
  const zero = edges?.valence.energy ?? fermiEnergy;
  const gap = edges ? gapOf(edges) : 0;
  // Above the lowest point of the highest band, bands would be missing from the picture.
  const complete = Math.min(...bands.flat().map((energies) => defined(energies.at(-1)))) - zero;
  const range: [number, number] = [-WINDOW.below, Math.min(gap + WINDOW.above, Math.max(complete, gap + 1))];

  const spins = defined(bands[0]);
  const series = spins.flatMap((energies, spin) =>
    energies.flatMap((_, band) => {
      const y = bands.map((atK) => Number((defined(atK[spin]?.[band]) - zero).toFixed(4)));
      if (!y.some((energy) => energy > range[0] && energy < range[1])) return [];
      const name = spins.length === 1 ? 'Bands' : spin === 0 ? 'Spin up' : 'Spin down';
      return path.stretches.map(([first, end]) => ({
        name,
        mark: 'line' as const,
        x: path.distances.slice(first, end),
        y: y.slice(first, end),
      }));
    }),
  );
  return {
    name: 'bands',
    caption: `Band structure of ${material}. Energies are measured from ${edges ? 'the top of the valence band' : 'the Fermi level'}.`,
    x: { label: 'Wave vector', ticks: path.ticks, range: [0, defined(path.distances.at(-1))] },
    y: {
      label: 'Energy (eV)',
      range,
      guides: [{ at: 0, label: edges ? 'VBM' : 'Fermi level' }],
    },
    series,
  };
}
