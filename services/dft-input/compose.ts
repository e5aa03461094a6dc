import { volumeOf } from '#lib/crystal/lattice.ts';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import type { KPoints, Namelist, PwInput } from '#lib/qe/pw-input.ts';
import type { Calculation, Settings } from '#lib/tasks/dft-input.ts';
import { ANGSTROM_PER_BOHR, EV_PER_RYDBERG, KBAR_PER_GPA } from '#lib/units.ts';

const DISPERSION_KEYWORDS = {
  none: {},
  d3zero: { vdw_corr: 'dft-d3', dftd3_version: 3 },
  d3bj: { vdw_corr: 'dft-d3', dftd3_version: 4 },
};

const CALCULATIONS = { nothing: 'scf', positions: 'relax', shape: 'vc-relax', cell: 'vc-relax' };

export function compose(structure: Structure, settings: Settings, calculation: Calculation): PwInput {
  const { ecutwfc, ecutrho, smearing, degauss, bands, startingMagnetization, thresholds } = settings;
  const moments = elementsOf(structure).map((element, index) => [
    `starting_magnetization(${index + 1})`,
    startingMagnetization?.[element],
  ]);
  const system: Namelist = {
    ecutwfc,
    ecutrho,
    ...(startingMagnetization && { nspin: 2, ...Object.fromEntries(moments) }),
  };
  const smeared = { occupations: 'smearing', smearing, degauss };
  const crystal = { structure, pseudopotentials: settings.pseudopotentials, hubbard: settings.hubbard };

  if (calculation.kind !== 'ground-state') {
    const onMesh = calculation.kind === 'dense-mesh';
    const project = onMesh && calculation.forProjection;
    return {
      ...crystal,
      control: { calculation: onMesh ? 'nscf' : 'bands', disk_io: project ? 'low' : 'nowf' },
      system: {
        ...system,
        ...(project ? { occupations: 'tetrahedra_opt' } : smeared),
        nbnd: bandsUpTo(calculation.aboveFermiEv, structure, settings),
      },
      // Eigenvalues come out within about a meV, but for the highest band, which is not used.
      electrons: { diago_thr_init: 1e-6, diago_full_acc: true },
      kPoints: onMesh ? { mesh: settings.denseMesh, shifted: false } : { list: calculation.kPoints },
    };
  }

  const { freedom, pressureGPa, warm } = calculation;
  const input: PwInput = {
    ...crystal,
    control: { calculation: CALCULATIONS[freedom], tprnfor: true, tstress: true, disk_io: 'nowf' },
    system: { ...system, ...smeared, nbnd: bands, ...DISPERSION_KEYWORDS[settings.dispersion] },
    electrons: { conv_thr: thresholds.scf, ...settings.solver, ...(warm && { startingpot: 'file' }) },
    kPoints: settings.kPoints,
  };
  if (freedom === 'nothing') return input;

  const forceThreshold = (thresholds.forceEvPerAngstrom * ANGSTROM_PER_BOHR) / EV_PER_RYDBERG;
  const control = {
    ...input.control,
    etot_conv_thr: thresholds.energy,
    forc_conv_thr: Number(forceThreshold.toPrecision(3)),
    nstep: 100,
  };
  const ions = { upscale: Math.round(thresholds.scf / thresholds.finalScf) };
  if (freedom === 'positions') return { ...input, control, ions };
  const cell = {
    cell_dofree: freedom === 'shape' ? 'shape' : 'all',
    press: pressureGPa * KBAR_PER_GPA,
    press_conv_thr: thresholds.stressGPa * KBAR_PER_GPA,
  };
  return { ...input, control, ions, cell };
}

/** Empty states are counted as those of a free-electron gas, whose Fermi energy is taken as 10 eV. */
function bandsUpTo(aboveFermiEv: number, { lattice }: Structure, { bands }: Settings): number {
  const HBAR_SQUARED_OVER_2M = 3.81; // eV Å²
  const statesBelow = (energy: number) =>
    (volumeOf(lattice) * (energy / HBAR_SQUARED_OVER_2M) ** 1.5) / (6 * Math.PI ** 2);
  return bands + 1 + (aboveFermiEv > 0 ? 2 + Math.ceil(statesBelow(10 + aboveFermiEv) - statesBelow(10)) : 0);
}

/** A lower bound: symmetry can relate no more points than it has operations. */
export function irreducibleKPoints(kPoints: KPoints, { symmetryOrder }: Settings): number {
  return 'list' in kPoints
    ? kPoints.list.length
    : Math.ceil(kPoints.mesh.reduce((product, n) => product * n) / symmetryOrder);
}
