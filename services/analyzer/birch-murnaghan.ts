import { Matrix, pseudoInverse } from 'ml-matrix';
import type { EquationOfState, VolumePoint } from '#lib/tasks/analyzer.ts';
import { GPA_PER_EV_PER_CUBIC_ANGSTROM as GPA } from '#lib/units.ts';

// Expected noise in eV per atom, of an energy and of a pressure times its volume. It weighs one against the other,
// and is the least that the uncertainties assume.
const ENERGY_NOISE = 2e-5;
const WORK_NOISE = 5e-4;

const CURVE_POINTS = 61;

/**
 * The third-order Birch-Murnaghan energy is a cubic in x = (V/Vref)^(-2/3) - 1, so the fit is linear:
 *
 *     E = c0 + c1 x + c2 x² + c3 x³        P V = -V dE/dV - c4
 *
 * A plane-wave stress misses the change of the basis with volume. That Pulay term is proportional to 1/V
 * (Francis and Payne, J. Phys.: Condens. Matter 2, 4395 (1990)), and c4 leaves it free.
 */
export function fitBirchMurnaghan(points: VolumePoint[], usePressure: boolean): EquationOfState | null {
  const volumes = points.map(({ volume }) => volume);
  const [smallest, largest] = [Math.min(...volumes), Math.max(...volumes)];
  const reference = (smallest + largest) / 2;
  const lowest = Math.min(...points.map(({ energy }) => energy));
  const strainAt = (volume: number) => (volume / reference) ** (-2 / 3) - 1;

  const equations = points.flatMap(({ volume, energy, pressure }) => {
    const x = strainAt(volume);
    const ofEnergy = [1, x, x * x, x ** 3, ...(usePressure ? [0] : []), energy - lowest];
    const slope = (2 / 3) * (1 + x);
    const ofPressure = [0, slope, 2 * x * slope, 3 * x * x * slope, -1, (pressure * volume) / GPA];
    const weighted = [ofEnergy.map((term) => term / ENERGY_NOISE), ofPressure.map((term) => term / WORK_NOISE)];
    return weighted.slice(0, usePressure ? 2 : 1);
  });
  const design = new Matrix(equations.map((row) => row.slice(0, -1)));
  const observed = Matrix.columnVector(equations.map((row) => row.at(-1) ?? 0));
  const solver = pseudoInverse(design);
  const solution = solver.mmul(observed);
  const coefficients = solution.to1DArray();
  const best = minimumOf(coefficients, reference);
  if (!best) return null;

  // Each column of the solver is how the coefficients move when one datum moves by its noise.
  const misfit = design.mmul(solution).sub(observed).norm() / Math.sqrt(Math.max(1, design.rows - design.columns));
  const NUDGE = 1e-3;
  const nudged = solver
    .transpose()
    .to2DArray()
    .map(
      (column) =>
        minimumOf(
          coefficients.map((c, i) => c + NUDGE * (column[i] ?? 0)),
          reference,
        ) ?? best,
    );
  const estimate = (name: keyof typeof best) => ({
    value: best[name],
    uncertainty: (Math.max(1, misfit) * Math.hypot(...nudged.map((other) => other[name] - best[name]))) / NUDGE,
  });

  const energyAt = (volume: number) => lowest + cubic(coefficients, strainAt(volume));
  const curve = Array.from(
    { length: CURVE_POINTS },
    (_, i) => smallest + ((largest - smallest) * i) / (CURVE_POINTS - 1),
  );
  return {
    volume: estimate('volume'),
    energy: energyAt(best.volume),
    bulkModulus: estimate('bulkModulus'),
    bulkModulusDerivative: estimate('derivative'),
    pulayStress: usePressure ? ((coefficients[4] ?? 0) / best.volume) * GPA : undefined,
    largestResidualEv: Math.max(...points.map(({ volume, energy }) => Math.abs(energy - energyAt(volume)))),
    curve: { volumes: curve, energies: curve.map(energyAt) },
  };
}

const cubic = ([c0 = 0, c1 = 0, c2 = 0, c3 = 0]: number[], x: number) => c0 + x * (c1 + x * (c2 + x * c3));

function minimumOf([, c1 = 0, c2 = 0, c3 = 0]: number[], reference: number) {
  // The root of dE/dx with positive curvature, in the form that stays exact as c3 vanishes.
  const root = Math.sqrt(c2 * c2 - 3 * c1 * c3);
  const x = -c1 / (c2 + root);
  if (!(root > 0 && x > -1 && Number.isFinite(x))) return undefined;
  const [curvature, volume] = [2 * root, reference * (1 + x) ** -1.5];
  return {
    volume,
    bulkModulus: ((4 / 9) * (1 + x) ** 2 * curvature * GPA) / volume,
    derivative: 4 + (4 * (1 + x) * c3) / curvature,
  };
}
