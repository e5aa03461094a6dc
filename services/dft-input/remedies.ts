import type { Structure } from '#lib/crystal/structure.ts';
import type { Namelist, PwInput } from '#lib/qe/pw-input.ts';
import type { FailureKind } from '#lib/tasks/analyzer.ts';

interface Remedy {
  description: string;
  apply(input: PwInput): PwInput;
}

const set = (namelist: 'electrons' | 'ions' | 'cell', values: Namelist, description: string): Remedy => ({
  description,
  apply: (input) => ({ ...input, [namelist]: { ...input[namelist], ...values } }),
});

const moreBands: Remedy = {
  description: 'added empty bands',
  apply: (input) => ({ ...input, system: { ...input.system, nbnd: Math.ceil(Number(input.system.nbnd) * 1.2) + 4 } }),
};
const carryOn: Remedy = { description: 'continued from the last geometry', apply: (input) => input };

const gentlerMixing = set('electrons', { mixing_beta: 0.2, mixing_ndim: 12 }, 'mixed more gently');
const MIXING = [
  {
    description: 'mixed more gently, with more empty bands',
    apply: (input: PwInput) => moreBands.apply(gentlerMixing.apply(input)),
  },
  set(
    'electrons',
    { mixing_mode: 'local-TF', mixing_beta: 0.1, electron_maxstep: 250 },
    'mixed with local Thomas-Fermi screening',
  ),
];
const DIAGONALISATION = [
  set('electrons', { diagonalization: 'paro' }, 'changed the diagonaliser to ParO'),
  set('electrons', { diagonalization: 'cg' }, 'changed the diagonaliser to conjugate gradients'),
];

/** What to try, in order, each time a failure comes again. None changes the physics that was asked for. */
const LADDERS: Partial<Record<FailureKind, Remedy[]>> = {
  'scf-not-converged': MIXING,
  'final-scf-not-converged': MIXING,
  'broyden-factorization': [set('electrons', { mixing_beta: 0.3, mixing_ndim: 4 }, 'shortened the mixing history')],
  's-matrix-not-positive-definite': DIAGONALISATION,
  cholesky: DIAGONALISATION,
  'too-many-bands-not-converged': DIAGONALISATION,
  'too-few-bands': [moreBands, moreBands, moreBands],
  'ionic-max-steps': [carryOn, carryOn],
  'bfgs-failed': [
    carryOn,
    set('ions', { trust_radius_ini: 0.05, trust_radius_min: 1e-5 }, 'continued with shorter steps'),
  ],
  'radial-fft-cell-factor': [set('cell', { cell_factor: 4 }, 'allowed the cell to shrink further')],
};

export function remedyFor(
  input: PwInput,
  failure: FailureKind,
  timesSeen: number,
  lastGeometry: Structure | undefined,
) {
  const remedy = LADDERS[failure]?.[timesSeen - 1];
  if (!remedy) return null;
  return {
    description: remedy.description,
    input: remedy.apply({ ...input, structure: lastGeometry ?? input.structure }),
  };
}
