import type { Mark, PwLog } from '#lib/qe/pw-log.ts';
import type { Diagnosis, FailureKind } from '#lib/tasks/analyzer.ts';

const EXPLANATIONS: Record<FailureKind, [cause: string, remedy: string]> = {
  'scf-not-converged': ['The SCF cycle did not converge', 'Check the structure, or try wider smearing.'],
  'final-scf-not-converged': ['The SCF cycle at the relaxed cell did not converge', 'Try wider smearing.'],
  'ionic-max-steps': ['The relaxation ran out of steps', 'Start from a structure nearer to its minimum.'],
  'bfgs-failed': [
    'The optimiser could not lower the energy further',
    'Loosen the force threshold, or raise the cutoffs.',
  ],
  'out-of-walltime': ['pw.x was told to stop before it had finished', 'Run it again.'],
  's-matrix-not-positive-definite': [
    'The overlap matrix lost its rank',
    'Look for atoms that are too close, or raise the cutoffs.',
  ],
  cholesky: ['The diagonaliser broke down', 'Look for atoms that are too close, or raise the cutoffs.'],
  'too-many-bands-not-converged': ['The diagonaliser did not converge', 'Raise the cutoffs.'],
  'broyden-factorization': ['The mixing history became singular', 'Try wider smearing.'],
  'charge-is-wrong': [
    'The density does not hold the right number of electrons',
    'Raise the density cutoff, or widen the smearing.',
  ],
  'dexx-negative': ['The exact-exchange error came out negative', 'Raise ecutfock.'],
  'npools-too-high': ['There are more pools than k-points', 'Use fewer cores.'],
  'radial-fft-cell-factor': ['The cell shrank beyond what pw.x had prepared for', 'Start from a smaller cell.'],
  'symmetry-not-orthogonal': ['The cell is nearly, but not quite, symmetric', 'Give the lattice with more digits.'],
  'too-few-bands': ['The highest band holds electrons', 'Use narrower smearing.'],
  'file-error': ['pw.x could not read or write one of its files', 'Check for a full disk under SOLIDO_DATA.'],
  'input-error': ['pw.x refused to go on', 'Its output has the details.'],
  'killed-by-signal': [
    'pw.x was killed, most often for lack of memory',
    'Free some memory or use fewer cores, then resume the study.',
  ],
  truncated: ['The output ends before the run did', 'Check the memory and the disk, then resume the study.'],
};

const ERROR_MESSAGES: [RegExp, FailureKind][] = [
  [/S matrix not positive definite/, 's-matrix-not-positive-definite'],
  [/problems computing cholesky|eigenvectors failed to converge/, 'cholesky'],
  [/too many bands are not converged/, 'too-many-bands-not-converged'],
  [/^factorization/, 'broyden-factorization'],
  [/charge is wrong/, 'charge-is-wrong'],
  [/dexx is negative/, 'dexx-negative'],
  [/some nodes have no k-points/, 'npools-too-high'],
  [/Not enough space allocated for radial FFT/, 'radial-fft-cell-factor'],
  [/not orthogonal operation/, 'symmetry-not-orthogonal'],
  [/error (while )?(writing|reading|opening)|cannot (open|write)/i, 'file-error'],
];

const MARKED_FAILURES: [Mark, FailureKind][] = [
  ['outOfTime', 'out-of-walltime'],
  ['bfgsFailed', 'bfgs-failed'],
  ['ionicMaxSteps', 'ionic-max-steps'],
  ['killed', 'killed-by-signal'],
];

export function explain(failure: FailureKind, evidence?: string): Diagnosis {
  const [cause, remedy] = EXPLANATIONS[failure];
  return { failure, cause: evidence ? `${cause} (${evidence}).` : `${cause}.`, remedy };
}

/** pw.x prints JOB DONE and exits with 0 after many failures, so neither shows success. */
export function diagnose(log: PwLog, exitCode = 0): Diagnosis | undefined {
  const { marks, error, cycle } = log;
  if (marks.has('scfNotConverged')) {
    const failure = marks.has('finalScf') ? 'final-scf-not-converged' : 'scf-not-converged';
    return explain(failure, `error ${cycle.accuracyRy.toExponential(1)} Ry after ${cycle.iteration} iterations`);
  }
  if (error) {
    const failure = ERROR_MESSAGES.find(([pattern]) => pattern.test(error.message))?.[1] ?? 'input-error';
    return explain(failure, `${error.routine}: ${error.message}`);
  }
  const marked = MARKED_FAILURES.find(([mark]) => marks.has(mark));
  if (marked) return explain(marked[1]);
  if (exitCode > 128) return explain('killed-by-signal', `signal ${exitCode - 128}`);
  if (exitCode !== 0) return explain('truncated', `exit code ${exitCode}`);
  return marks.has('jobDone') ? undefined : explain('truncated');
}
