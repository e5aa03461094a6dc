import { formatMesh } from '#lib/crystal/k-mesh.ts';
import { defined } from '#lib/errors.ts';
import type { Plot } from '#lib/study/findings.ts';
import { type DensityOfStates, findBandEdges, readDensityOfStates } from '#lib/tasks/analyzer.ts';
import { magneticAnswers } from '../../lab/magnetism.ts';
import { defineRecipe } from '../recipe.ts';
import { relaxationEffort, relaxesFirst, startingPoint } from '../relaxation.ts';
import { options } from './options.ts';
import { words } from './words.ts';

/** In eV. */
const ENERGY_STEP = 0.02;
const USUAL_WINDOW = { below: 13, aboveGap: 6 };

const LARGEST_SPILLING = 0.1;

export const densityOfStates = defineRecipe({
  name: 'density-of-states',
  title: 'Density of states',
  options,
  words,
  effort: (lab, { geometry }) => 5 + (relaxesFirst(lab, geometry, 'relaxed') ? relaxationEffort(lab) : 0),

  async run(lab, { geometry, window }) {
    const { structure, near } = await startingPoint(lab, geometry, 'relaxed');
    const dft = await lab.dft(structure, { stage: 'density of states' });
    const scf = await dft.run(structure, { label: 'scf', near });
    const calculation = {
      kind: 'dense-mesh',
      aboveFermiEv: Math.max(window?.[1] ?? USUAL_WINDOW.aboveGap, 1),
      forProjection: true,
    } as const;
    const { files, evidence } = await dft.statesOf(scf, 'nscf', calculation, { DeltaE: ENERGY_STEP });
    lab.notes.describe(
      `From the self-consistent density, states were calculated without spin-orbit coupling on a Γ-centred ${formatMesh(dft.settings.denseMesh)} mesh, integrated by the optimised tetrahedron method [@tetrahedra] and projected onto Löwdin-orthogonalised atomic orbitals [@lowdin].`,
    );

    const [dos, edges] = await Promise.all([
      lab.call(readDensityOfStates, { files }),
      lab.call(findBandEdges, { runs: [defined(files['pw.xml'])], totalMagnetization: scf.magnetization?.total ?? 0 }),
    ]);
    const zero = edges?.valence.energy ?? dos.fermiEnergy;
    const gap = edges ? edges.conduction.energy - zero : 0;
    const complete = dos.completeBelow - zero;
    const range = window ?? [-USUAL_WINDOW.below, Math.min(gap + USUAL_WINDOW.aboveGap, complete)];
    const atoms = structure.sites.length;
    const fermiEnergy = zero + gap / 2;
    const reference = edges
      ? `the top of the valence band; the gap on this mesh is ${gap.toFixed(2)} eV`
      : 'the Fermi level';

    return {
      answers: [
        { quantity: 'dos_at_fermi_level', value: statesAt(dos, fermiEnergy) / atoms, evidence },
        { quantity: 'fermi_energy', value: fermiEnergy, at: { from: "pw.x's arbitrary zero" }, evidence },
        ...magneticAnswers(scf),
      ],
      checks: [
        {
          name: 'projections-complete',
          passed: dos.spilling <= LARGEST_SPILLING,
          detail: `The atomic orbitals miss ${(100 * dos.spilling).toFixed(1)}% of the occupied states, against a limit of ${100 * LARGEST_SPILLING}%.`,
        },
        ...(window
          ? [
              {
                name: 'window-covered',
                passed: complete >= window[1],
                detail: `All states up to ${complete.toFixed(1)} eV were calculated, and ${window[1]} eV was asked for.`,
              },
            ]
          : []),
      ],
      plots: [
        dosPlot(
          `Density of states of ${lab.material.name}, with its projections. Energies are measured from ${reference}.`,
          dos,
          zero,
          range,
        ),
      ],
      structure,
    };
  },
});

const bothSpins = ({ total }: DensityOfStates, index: number) =>
  total.reduce((sum, states) => sum + (states[index] ?? 0), 0);

const statesAt = (dos: DensityOfStates, energy: number) =>
  bothSpins(
    dos,
    dos.energies.findIndex((at) => at > energy - ENERGY_STEP / 2),
  );

function dosPlot(caption: string, dos: DensityOfStates, zero: number, range: [number, number]): Plot {
  const shown = (_: number, index: number) => {
    const energy = defined(dos.energies[index]) - zero;
    return energy >= range[0] && energy <= range[1];
  };
  const x = dos.energies.filter(shown).map((energy) => Number((energy - zero).toFixed(4)));
  const curves = [
    { name: 'Total', states: dos.total },
    ...dos.projections.map(({ element, orbital, states }) => ({ name: `${element} ${orbital}`, states })),
  ];
  return {
    name: 'density-of-states',
    caption: dos.total.length === 2 ? `${caption} Spin down is drawn downwards.` : caption,
    x: { label: 'Energy (eV)', range, guides: [{ at: 0, label: '' }] },
    y: { label: 'States per eV and cell' },
    series: curves.flatMap(({ name, states }) =>
      states.map((values, spin) => ({
        name,
        mark: 'line' as const,
        x,
        y: values.filter(shown).map((value) => (spin === 0 ? value : -value)),
      })),
    ),
  };
}
