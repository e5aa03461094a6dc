import { Rejection } from '#lib/errors.ts';
import { type Amount, valuesOf, walk } from '../../reader/amounts.ts';
import { AGAINST, verbs } from '../../reader/english.ts';
import { CUTOFF, K_MESH, K_SPACING } from '../../reader/method-words.ts';
import type { DraftStep, RecipeWords } from '../../reader/vocabulary.ts';

const LIMIT = '(threshold|tolerance|criterion|criteria|target)';
const ERROR = '[energy|convergence] (error|difference|change|deviation)';
const BY_ENERGY = 'It tests the convergence of the total energy alone. Ask for the two separately.';

const K_POINTS = `([number of] ${K_MESH}|${K_SPACING}|k [point] density)`;

const scanOf = (setting: string) => `(${AGAINST}|(change|vary|depend|dependence) (with|on)) ${setting}
  | (what|which|how many|optimal|best|good|sufficient|minimum|required|right|suitable|appropriate|adequate|recommended|pick|choose) ${setting} | ${setting} (scan|sweep|test|dependence)
  | (scan|sweep|test) ${setting} | how (dense|fine|high|large) [should|must|does] ${setting}`;

/** A range with no step is walked in tens where they fit, and otherwise in five steps. */
function series(amount: Amount): number[] {
  const [from = 0, to = 0] = amount.values;
  return valuesOf({ ...amount, step: amount.step ?? ((to - from) % 10 === 0 ? 10 : (to - from) / 5) });
}

/** A bare n is n×n×n. With no step, meshes keep their parity where they can, which makes the series smoother. */
function meshes({ shape, values, step, unit }: Amount): number[][] {
  const all = unit ? values : values.flatMap((n) => [n, n, n]);
  const listed = all.flatMap((_, at) => (at % 3 === 0 ? [all.slice(at, at + 3)] : []));
  const [first = [], last = []] = listed;
  if (shape === 'list') return listed;
  const [from = 0, to = 0] = [first[0], last[0]];
  return walk(from, to, step ?? ((to - from) % 2 === 0 ? 2 : 1)).map((n) =>
    first.map((start, axis) => Math.round(start + (((last[axis] ?? 0) - start) * (n - from)) / (to - from))),
  );
}

function complete(step: DraftStep): DraftStep {
  const { namesCutoff, namesMesh, judgesValue, reference, ...options } = step.options;
  const method = { ...step.method };
  const scansMesh = options.kMeshes || options.kSpacings || (namesMesh && !method.kMesh && !method.kSpacing);
  const scansCutoff = options.cutoffs || (namesCutoff && !(scansMesh && method.ecutwfc));
  const errorAt = (options.errorAt ?? []) as number[];
  if (scansMesh && !scansCutoff && errorAt.length === 1 && !method.ecutwfc) {
    // In a scan of k-points, a cutoff is the one to hold fixed.
    method.ecutwfc = errorAt[0];
    delete options.errorAt;
  }
  if (judgesValue && !scansMesh && (method.kMesh || method.kSpacing) && !method.ecutwfc && !scansCutoff) {
    throw new Rejection('To judge a k-point mesh, give the meshes to scan, as in "4x4x4 to 12x12x12".');
  }
  if (judgesValue && !scansMesh && method.ecutwfc) {
    // "Is it converged at 40 Ry?" asks about that cutoff, and does not hold it fixed.
    options.errorAt = [...errorAt, method.ecutwfc];
    options.parameter = 'cutoff';
    delete method.ecutwfc;
  } else if (scansCutoff || scansMesh) options.parameter = scansCutoff ? (scansMesh ? 'both' : 'cutoff') : 'k-mesh';
  else if (method.ecutwfc) options.parameter = 'k-mesh';
  else if (method.kMesh || method.kSpacing) options.parameter = 'cutoff';
  if (options.parameter === 'cutoff' && method.ecutwfc) {
    throw new Rejection(
      `The cutoff is both scanned and fixed at ${method.ecutwfc} Ry. Give the range to scan, or say "the error at ${method.ecutwfc} Ry".`,
    );
  }
  if (judgesValue && options.errorAt && !options.cutoffs) {
    throw new Rejection(`To judge ${options.errorAt} Ry, give cutoffs to scan that include it and go higher.`);
  }
  if (reference !== undefined && reference !== Math.max(...((options.cutoffs ?? []) as number[]))) {
    throw new Rejection(
      `Errors are measured against the highest cutoff of the scan. End its range at ${reference} Ry.`,
    );
  }
  return { options, method };
}

export const words: RecipeWords = {
  offers: 'convergence with the cutoff or k-points',
  properties: [
    {
      name: 'convergence test',
      phrases: `converge | converging | [how] converged | convergence [test|testing|study|scan|check]`,
      onlyOfIncluded: BY_ENERGY,
    },
    {
      name: 'convergence test of the value given',
      phrases: '[how] [well] converged at',
      options: { judgesValue: true },
      onlyOfIncluded: BY_ENERGY,
    },
    {
      name: 'convergence with the cutoff',
      phrases: scanOf(CUTOFF),
      options: { namesCutoff: true },
      onlyOfIncluded: BY_ENERGY,
    },
    {
      name: 'convergence with the k-points',
      phrases: scanOf(K_POINTS),
      options: { namesMesh: true },
      onlyOfIncluded: BY_ENERGY,
    },
  ],
  flags: [
    { phrases: CUTOFF, meaning: 'the wavefunction cutoff', sets: { namesCutoff: true } },
    {
      phrases: K_POINTS,
      meaning: 'the k-points',
      sets: { namesMesh: true },
    },
  ],
  quantities: [
    {
      name: 'cutoffs to scan',
      labels: `${CUTOFF} | ${scanOf(CUTOFF)}`,
      unit: 'Ry',
      shapes: ['list', 'range'],
      unlabelled: [5, 500],
      unitless: [10, 200],
      implies: 'convergence test',
      listsAreSteps: true,
      read: (amount) => ({ cutoffs: series(amount) }),
    },
    {
      name: 'meshes to scan',
      labels: `${K_MESH} | ${scanOf(K_MESH)}`,
      unit: 'mesh',
      shapes: ['list', 'range'],
      unlabelled: [0, Infinity],
      unitless: [1, 100],
      implies: 'convergence test',
      listsAreSteps: true,
      read: (amount) => ({ kMeshes: meshes(amount) }),
    },
    {
      name: 'k-point spacings to scan',
      labels: `${K_SPACING} | ${scanOf(K_SPACING)}`,
      unit: '1/Å',
      shapes: ['list', 'range'],
      unlabelled: [0, Infinity],
      unitless: [0.02, 2],
      implies: 'convergence test',
      listsAreSteps: true,
      read: (amount) => ({ kSpacings: series(amount) }),
    },
    {
      name: 'tolerance',
      labels: `[energy|convergence] ${LIMIT} | ${ERROR} | accuracy | precision | accurate`,
      unit: 'meV/atom',
      shapes: ['single'],
      unlabelled: [0, 1000],
      isLimit: true,
      implies: 'convergence test',
      read: ({ values }) => ({ tolerance: values[0] }),
    },
    {
      name: 'tolerance, taken per atom',
      labels: `[energy|convergence] ${LIMIT} | ${ERROR} | accuracy | precision | accurate`,
      unit: 'meV',
      shapes: ['single'],
      bounds: [0, 1000],
      unlabelled: [0, 1000],
      isLimit: true,
      read: ({ values }) => ({ tolerance: values[0] }),
    },
    {
      name: 'give the error at',
      labels: `${ERROR} [at] | enough | sufficient | how (far|close|converged|well converged)`,
      unit: 'Ry',
      shapes: ['single'],
      bounds: [1, Infinity],
      farReaching: true,
      read: ({ values }) => ({ errorAt: values }),
    },
    {
      name: 'give the error at',
      labels: `${ERROR} at`,
      unit: 'Ry',
      shapes: ['single', 'list'],
      read: ({ values }) => ({ errorAt: values }),
    },
    {
      name: 'reference cutoff',
      labels: '[as] reference | relative to | compared (to|with) | against | with respect to',
      unit: 'Ry',
      shapes: ['single'],
      read: ({ values }) => ({ reference: values[0] }),
    },
  ],
  filler: `${verbs('vary increase change sweep range reach achieve become need sample recommend')} | scan | scanning | series | ${AGAINST}
    | ${ERROR} [at] | ${LIMIT} | accuracy | fall | drop | stay | below | until | (less|smaller|lower|better) than | < | ≤
    | minimum | smallest | lowest | optimal | best | enough | sufficient | necessary | how (many|dense|fine) | different | point
    | [relative to|compared (to|with)|${AGAINST}] (highest|largest|last) [value|one|${CUTOFF}] | as reference
    | (keep|keeping|hold|holding) (everything else|[all] other (parameter|setting|input)) (fixed|constant|same|unchanged|identical)
    | [keep|keeping] fixed | keep | keeping | held | kept | constant | dependence | depend | successive | consecutive | neighbouring | adjacent | previous
    | (next|following) (value|one|${CUTOFF}) | remaining | residual | associated | absolute | accordingly | systematically | gradually
    | [the] only (difference|change) | identical | stop changing | settle | varies | differ | beyond | above | onwards | considered | behaviour | behavior`,
  reportsIn: ['Ry', 'meV/atom', 'eV', 'eV/atom'],
  includes: [{ property: 'total energy' }, { property: 'self-consistent calculation' }],
  start: { given: { geometry: 'as-given' }, relaxed: { geometry: 'relaxed' } },
  needsElectrons: true,
  complete,
};
