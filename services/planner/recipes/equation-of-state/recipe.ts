import { volumeOf } from '#lib/crystal/lattice.ts';
import { volumePerAtom, withVolume } from '#lib/crystal/structure.ts';
import { defined, Failure } from '#lib/errors.ts';
import type { Plot } from '#lib/study/findings.ts';
import type { Check } from '#lib/study/result.ts';
import type { EquationOfState } from '#lib/tasks/analyzer.ts';
import type { Point } from '../../lab/calculator.ts';
import type { Lab } from '../../lab/lab.ts';
import { energyPerAtom, forcesConverged, latticeAnswers } from '../mechanics.ts';
import { defineRecipe } from '../recipe.ts';
import { refuseVacuum, relaxationEffort, relaxMaterial } from '../relaxation.ts';
import { adaptiveScan } from './adaptive-scan.ts';
import { fitsPressure, fixedScan, requestedChanges } from './fixed-scan.ts';
import { options } from './options.ts';
import { brackets, sampler, structureAt, volumeAt } from './scan.ts';
import { words } from './words.ts';

const LARGEST_UNCERTAINTY = 0.02;

const AT_EACH_VOLUME = {
  nothing: 'with the shape of the cell and the fractional positions fixed',
  positions: 'with the positions relaxed in each fixed cell',
  shape: 'with the shape of the cell and the positions relaxed at each',
};

export const equationOfState = defineRecipe({
  name: 'equation-of-state',
  title: 'Equation of state',
  options,
  words,
  effort(lab, asked) {
    const { freeStrains, freeCoordinates } = lab.material.symmetry;
    return (requestedChanges(asked)?.length ?? 3) * (freeStrains + freeCoordinates > 1 ? relaxationEffort(lab) : 1);
  },

  async run(lab, asked) {
    refuseVacuum(lab);
    const changes = requestedChanges(asked);
    const freedom = asked.relax ?? (lab.material.symmetry.freeStrains > 1 ? 'shape' : 'positions');
    const shapeHeld = freedom !== 'shape' && lab.material.symmetry.freeStrains > 1;
    const asGiven = (shapeHeld || freedom === 'nothing') && !lab.method.preRelax;
    const start = await centreOfScan(lab, changes !== undefined, asGiven);
    lab.notes.conditions = undefined;
    const calculator = await lab.calculator(start, {
      purpose: fitsPressure(changes) ? 'pressure' : 'energy',
      stage: 'volume scan',
    });
    const sample = sampler(calculator, start, freedom);

    let scan = await (changes
      ? fixedScan(lab, sample, volumePerAtom(start), changes)
      : adaptiveScan(lab, sample, volumePerAtom(start)));
    const aroundMinimum =
      changes?.some((change) => change < 0) && changes.some((change) => change > 0) && !lab.followsStep;
    if (changes && aroundMinimum && scan.fit && !brackets(scan)) {
      lab.notes.describe('A first scan missed the minimum, and was repeated around it.');
      scan = await fixedScan(lab, sample, scan.fit.volume.value, changes);
    }
    const { points, fit } = scan;
    if (!fit)
      throw new Failure(
        'The energy has no minimum in or near the volumes that were scanned. Relax the structure first, or widen the range.',
      );

    const range = `${points.length} volumes from ${volumeAt(defined(points[0])).toFixed(2)} to ${volumeAt(defined(points.at(-1))).toFixed(2)} Å³ per atom`;
    describe(lab, range, AT_EACH_VOLUME[freedom], fit, changes !== undefined);

    const evidence = points.flatMap((point) => point.evidence);
    const structure = structureAt(fit.volume.value, points);
    return {
      answers: [
        { quantity: 'bulk_modulus', ...fit.bulkModulus, evidence },
        { quantity: 'bulk_modulus_derivative', ...fit.bulkModulusDerivative, evidence },
        { quantity: 'volume_per_atom', value: fit.volume.value, evidence },
        ...(shapeHeld ? [] : await latticeAnswers(lab, structure, evidence)),
        { quantity: 'energy_per_atom', value: fit.energy, evidence },
      ],
      checks: [
        {
          name: 'minimum-bracketed',
          passed: brackets(scan),
          detail: `The minimum is at ${fit.volume.value.toFixed(2)} Å³, and the fit has ${range}.`,
        },
        fitQuality(fit),
        ...(freedom === 'nothing' ? [] : [forcesConverged(points, calculator.thresholds.forceEvPerAngstrom)]),
      ],
      plots: [energyVolumePlot(lab.material.name, points, fit)],
      structure,
    };
  },
});

/**
 * Volumes that the request fixes are relative to the equilibrium, so that has to be found first.
 * `volumeOnly` keeps what the scan may not relax as it was given.
 */
async function centreOfScan(lab: Lab, needed: boolean, volumeOnly: boolean) {
  const { structure } = lab.material;
  if (lab.followsStep) return structure;
  const relaxed =
    lab.method.engine === 'mlip'
      ? (await relaxMaterial(lab, { cell: true })).structure
      : await lab.preRelax({ freedom: 'cell', needed });
  if (!volumeOnly) return relaxed;
  if (relaxed !== structure) lab.notes.describe('Only its volume was taken over, as the centre of the scan.');
  return withVolume(structure, volumeOf(relaxed.lattice));
}

function describe(
  lab: Lab,
  range: string,
  atEachVolume: string,
  { pulayStress }: EquationOfState,
  requested: boolean,
): void {
  const data =
    pulayStress === undefined
      ? 'The energies'
      : 'The energies and pressures, the latter with a free offset for the Pulay stress,';
  lab.notes.describe(
    `The energy was calculated at ${range}${lab.method.engine === 'dft' ? ' on one k-point mesh' : ''}, ${atEachVolume}.`,
    `${data} were fitted with the third-order Birch-Murnaghan equation of state [@birch]; uncertainties are those of the fit alone.`,
  );
  const reason =
    'Each gives an energy and a pressure, so few are needed; more are added until the minimum is bracketed and the two agree.';
  lab.notes.choose([{ setting: 'Volumes', value: range, reason: requested ? 'As requested.' : reason }]);
}

function fitQuality({ bulkModulus, largestResidualEv, pulayStress }: EquationOfState): Check {
  const relative = bulkModulus.uncertainty / bulkModulus.value;
  const offset = pulayStress === undefined ? '' : ` The Pulay stress is ${pulayStress.toFixed(2)} GPa.`;
  return {
    name: 'fit-quality',
    passed: relative <= LARGEST_UNCERTAINTY,
    detail: `No energy is more than ${(1000 * largestResidualEv).toFixed(3)} meV/atom off the curve, and the bulk modulus is uncertain by ${(100 * relative).toFixed(1)}%, against a limit of ${100 * LARGEST_UNCERTAINTY}%.${offset}`,
  };
}

function energyVolumePlot(material: string, points: Point[], fit: EquationOfState): Plot {
  const aboveMinimum = (energy: number) => 1000 * (energy - fit.energy);
  return {
    name: 'energy-volume',
    caption: `Energy of ${material} against volume, with the Birch-Murnaghan fit.`,
    x: { label: 'Volume (Å³/atom)', guides: [{ at: fit.volume.value, label: 'V₀' }] },
    y: { label: 'Energy above the minimum (meV/atom)' },
    series: [
      { name: 'Birch-Murnaghan fit', mark: 'line', x: fit.curve.volumes, y: fit.curve.energies.map(aboveMinimum) },
      { name: 'Calculated', mark: 'points', x: points.map(volumeAt), y: points.map(energyPerAtom).map(aboveMinimum) },
    ],
  };
}
