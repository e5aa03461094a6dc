import type { Structure } from '#lib/crystal/structure.ts';
import { defined } from '#lib/errors.ts';
import type { Plot } from '#lib/study/findings.ts';
import type { Point } from '../../lab/calculator.ts';
import type { Lab } from '../../lab/lab.ts';
import type { Conclusion, Found } from '../../lab/notebook.ts';
import { energyPerAtom } from '../mechanics.ts';
import { defineRecipe } from '../recipe.ts';
import { relaxationEffort, relaxesFirst, startingPoint } from '../relaxation.ts';
import { errorsOf, firstConverged, MEASURE_NAMES } from './measures.ts';
import { options } from './options.ts';
import { type Parameter, parametersOf, type ScanValue, topicsOf } from './parameters.ts';
import { words } from './words.ts';

/** In meV/atom. The SCF threshold leaves smaller errors unresolved, and a logarithmic axis has no zero. */
const PLOT_FLOOR = 1e-4;

export const convergence = defineRecipe({
  name: 'convergence',
  title: 'Convergence test',
  options,
  words,
  effort(lab, asked) {
    const listed = { cutoffs: asked.cutoffs, mesh: asked.kMeshes ?? asked.kSpacings };
    const scans = topicsOf(asked).reduce((sum, topic) => sum + (listed[topic]?.length ?? 7), 0);
    return scans + (relaxesFirst(lab, asked.geometry, 'as-given') ? relaxationEffort(lab) : 0);
  },

  async run(lab, asked) {
    const given = lab.material.structure;
    const settings = await lab.settingsFor(given);
    parametersOf(asked, lab.method, settings, given);
    const { structure } = await startingPoint(lab, asked.geometry, 'as-given');
    const parameters = parametersOf(asked, lab.method, settings, structure);
    await lab.dft(structure, { scanned: parameters.length === 1 ? topicsOf(asked) : [], stage: 'scan' });

    const scans = await Promise.all(
      parameters.map(async (parameter) => ({
        parameter,
        points: await scan(lab, structure, parameter, asked.tolerance),
      })),
    );
    const parts = scans.map(({ parameter, points }) => conclude(lab, parameter, points, asked));
    lab.notes.describe(
      `A value counts as converged when the error stays below ${asked.tolerance} meV/atom from there on, with the error measured both as the ${MEASURE_NAMES.join(' and as the ')}.`,
    );
    return {
      answers: parts.flatMap(({ answers }) => answers),
      checks: parts.flatMap(({ checks }) => checks),
      plots: parts.flatMap(({ plots }) => plots),
      structure,
    };
  },
});

/** One value goes first, and the rest start from its density. Only the scanned setting differs between them. */
async function scan(
  lab: Lab,
  structure: Structure,
  { values, certain }: Parameter,
  tolerance: number,
): Promise<Point[]> {
  const at = async ({ label, method }: ScanValue, near?: Point) =>
    (await lab.dft(structure, { varying: method })).run(structure, { label, near });
  // The coarsest values may give a poor density, or the wrong magnetic state.
  const seedValue = defined(values[Math.floor((certain - 1) / 2)]);
  const seed = await at(seedValue);
  const from = (part: ScanValue[]) => Promise.all(part.map((value) => (value === seedValue ? seed : at(value, seed))));

  const points = await from(values.slice(0, certain));
  // Two values in a row within the tolerance show a plateau.
  const flat = () =>
    errorsOf(points.map(energyPerAtom), 'difference from the highest value')
      .slice(-2)
      .every((error) => error < tolerance);
  while (points.length < values.length && !flat())
    points.push(...(await from(values.slice(points.length, points.length + 2))));
  return points;
}

function conclude(
  lab: Lab,
  parameter: Parameter,
  points: Point[],
  { tolerance, errorAt }: { tolerance: number; errorAt: number[] },
): Required<Pick<Conclusion, 'answers' | 'checks' | 'plots'>> {
  const values = parameter.values.slice(0, points.length);
  const evidence = points.flatMap((point) => point.evidence);
  const measured = MEASURE_NAMES.map((measure) => {
    const errors = errorsOf(points.map(energyPerAtom), measure);
    return { measure, errors, converged: values[firstConverged(errors, tolerance) ?? -1] };
  });

  const reason = parameter.requested
    ? 'As requested.'
    : 'From well below the usual value, and on until the energy is flat.';
  lab.notes.choose([
    { setting: `${parameter.title} (scan)`, value: parameter.describe(values).replace(/ \[@.*\]/, ''), reason },
  ]);
  lab.notes.describe(`The energy was calculated with ${parameter.describe(values)}, and all else equal.`);

  const converged = measured.flatMap(({ measure, converged }): Found[] =>
    converged
      ? [
          {
            quantity: parameter.quantity,
            value: converged.value,
            at: { measure, tolerance: `${tolerance} meV/atom` },
            evidence,
          },
        ]
      : [],
  );
  const errors = (parameter.topic === 'cutoffs' ? errorAt : []).flatMap((ecutwfc) =>
    measured.map(
      ({ measure, errors }): Found => ({
        quantity: 'convergence_error',
        value: defined(errors[values.findIndex(({ value }) => value === ecutwfc)]),
        at: { ecutwfc, measure },
        evidence,
      }),
    ),
  );
  const last = defined(measured[0]?.errors.at(-1));
  const check = {
    name: 'tolerance-reached',
    passed: last < tolerance,
    detail: `Between the last two values of the ${parameter.title.toLowerCase()} the energy changes by ${last.toFixed(3)} meV/atom, against a tolerance of ${tolerance}.`,
  };

  const x = values.map((value) => value.x);
  const name = parameter.topic === 'cutoffs' ? 'cutoff' : 'k-mesh';
  const subject = `${lab.material.name} against the ${parameter.title.replace('W', 'w')}`;
  const plots: Plot[] = [
    {
      name: `error-${name}`,
      caption: `Error in the energy of ${subject}, by both measures.`,
      x: { label: parameter.axis },
      y: { label: 'Error (meV/atom)', logarithmic: true, guides: [{ at: tolerance, label: `${tolerance} meV/atom` }] },
      series: measured.map(({ measure, errors }) => ({
        name: measure,
        mark: 'line-and-points',
        x: x.slice(0, -1),
        y: errors.map((error) => Math.max(error, PLOT_FLOOR)),
      })),
    },
    {
      name: `energy-${name}`,
      caption: `Energy of ${subject}.`,
      x: { label: parameter.axis },
      y: { label: 'Energy (eV/atom)' },
      series: [{ name: 'Energy', mark: 'line-and-points', x, y: points.map(energyPerAtom) }],
    },
  ];
  return { answers: [...converged, ...errors], checks: [check], plots };
}
