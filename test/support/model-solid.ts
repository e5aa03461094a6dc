import * as fc from 'fast-check';

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

/** In Å³ per atom and GPa. */
export const solids = fc.record({ volume: between(6, 80), modulus: between(3, 450), derivative: between(3, 6) });

/** The textbook forms of energy and pressure, which share no algebra with the fit. */
export function birchMurnaghan({ volume: v0, modulus, derivative }, volume: number) {
  const x = (v0 / volume) ** (2 / 3);
  const energy =
    -150 + ((9 * v0 * modulus) / 16 / 160.2176634) * ((x - 1) ** 3 * derivative + (x - 1) ** 2 * (6 - 4 * x));
  const pressure = 1.5 * modulus * (x ** 3.5 - x ** 2.5) * (1 + 0.75 * (derivative - 4) * (x - 1));
  return { volume, energy, pressure };
}
