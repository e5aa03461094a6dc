import { compositionOf } from '#lib/crystal/formula.ts';
import { formatMesh } from '#lib/crystal/k-mesh.ts';
import type { Choice } from '#lib/study/findings.ts';
import { methodName } from '#lib/study/method.ts';
import type { Settings, Situation } from '#lib/tasks/dft-input.ts';
import { PROTOCOLS } from './protocols.ts';
import type { Pseudopotential } from './pseudopotentials.ts';
import { bandCount } from './rules/bands.ts';
import { character } from './rules/character.ts';
import { densityCutoff, wavefunctionCutoff } from './rules/cutoffs.ts';
import { hubbard } from './rules/hubbard.ts';
import { denseMesh, kPoints, laueOrder } from './rules/k-points.ts';
import type { Ruling } from './rules/rule.ts';
import { scfThreshold } from './rules/scf-threshold.ts';
import { smearing } from './rules/smearing.ts';
import { spin } from './rules/spin.ts';

const DISPERSION_PHRASES = {
  none: '',
  d3bj: ' and the D3 dispersion correction with Becke-Johnson damping [@d3][@d3bj]',
  d3zero: ' and the D3 dispersion correction with zero damping [@d3]',
};

/** Between the steps of a relaxation, in Ry per cell. */
const ENERGY_THRESHOLD = 1e-5;

/** Applies every rule, and words the outcome. */
export function choose(situation: Situation, pseudopotentials: Pseudopotential[]) {
  const { structure, symmetry, method } = situation;
  const protocol = PROTOCOLS[method.protocol];
  const composition = compositionOf(structure);
  const overAtoms = (of: (pseudo: Pseudopotential) => number) =>
    pseudopotentials.reduce((sum, pseudo) => sum + of(pseudo) * (composition[pseudo.element] ?? 0), 0);

  const electrons = overAtoms(({ valence }) => valence);
  const kind = character(situation, electrons);
  const ecutwfc = wavefunctionCutoff(situation, pseudopotentials);
  const ecutrho = densityCutoff(situation, pseudopotentials, ecutwfc.value);
  const mesh = kPoints(situation, kind.value);
  const occupations = smearing(method, kind.value);
  const start = spin(situation, pseudopotentials, electrons);
  const u = hubbard(situation);
  const bands = bandCount(
    electrons,
    overAtoms(({ element, valence }) => valence * (start.value?.[element] ?? 0)),
    kind.value,
  );
  const scf = scfThreshold(situation);

  const settings: Settings = {
    methodName: methodName(method, { hubbard: Boolean(u?.value) }),
    pseudopotentials: Object.fromEntries(pseudopotentials.map(({ element, name, ref }) => [element, { name, ref }])),
    ecutwfc: ecutwfc.value,
    ecutrho: ecutrho.value,
    dispersion: method.dispersion,
    hubbard: u?.value,
    character: kind.value,
    smearing: occupations.value.smearing,
    degauss: occupations.value.degauss,
    kPoints: mesh.value,
    denseMesh: denseMesh(situation, mesh.value.mesh),
    symmetryOrder: laueOrder(symmetry.spaceGroup),
    electrons,
    bands: bands.value,
    startingMagnetization: start.value,
    thresholds: {
      ...scf.value,
      energy: ENERGY_THRESHOLD,
      forceEvPerAngstrom: protocol.forceThreshold,
      stressGPa: protocol.stressThreshold,
    },
    // Bold mixing is quickest where there are no moments to slosh.
    solver: { mixing_beta: start.value ? 0.4 : 0.7 },
  };

  const rulings: Record<string, Omit<Ruling<unknown>, 'value'> | undefined> = {
    Pseudopotentials: {
      shown: pseudopotentials.map(({ name }) => name).join(', '),
      reason: `The SSSP 1.1 ${protocol.table} table, which the ${method.protocol} protocol uses.`,
    },
    'Wavefunction cutoff': ecutwfc,
    'Density cutoff': ecutrho,
    'Treated as': kind,
    'k-point mesh': mesh,
    Smearing: occupations,
    Spin: start,
    'Hubbard U': u,
    Bands: bands,
    'SCF threshold': scf,
  };
  const choices = Object.entries(rulings).flatMap(([setting, ruling]): Choice[] =>
    ruling ? [{ setting, value: ruling.shown, reason: ruling.reason }] : [],
  );

  const description = {
    functional: `Exchange and correlation were described by the PBE functional [@pbe]${DISPERSION_PHRASES[method.dispersion]}${u?.value ? `, with a Hubbard U (${u.shown})` : ''}${start.value ? ', with collinear spin from a ferromagnetic start' : ''}.`,
    pseudopotentials: `Pseudopotentials came from the SSSP 1.1 ${protocol.table} table [@sssp].`,
    cutoffs: `Plane waves were cut off at ${ecutwfc.shown} for wavefunctions and ${ecutrho.shown} for the density.`,
    mesh: `The Brillouin zone was sampled on a ${mesh.value.shifted ? 'shifted' : 'Γ-centred'} ${formatMesh(mesh.value.mesh)} mesh [@monkhorst-pack].`,
    smearing: `States were occupied with ${occupations.value.phrase}.`,
  };
  return { settings, choices, description };
}
