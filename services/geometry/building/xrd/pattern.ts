import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasVacuum } from '#lib/crystal/contacts.ts';
import { byCustom, indicesUpTo } from '#lib/crystal/miller.ts';
import { bare } from '#lib/crystal/moments.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { apply, dot, inverse, norm, transpose, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { XrdOptions } from '#lib/study/operations.ts';
import type { XrdPattern } from '#lib/tasks/building.ts';

/** In Å: Kα₁ and Kα₂, weighted two to one. */
const K_ALPHA = { Cu: 1.54184, Mo: 0.71073, Co: 1.79026, Cr: 2.291, Fe: 1.93735, Ag: 0.56088 };
const DEGREE = Math.PI / 180;
/** In Å. The form factors are fitted down to it. */
const SMALLEST_SPACING = 0.25;
/** Of 100. */
const WEAKEST_PEAK = 0.001;
const MAX_REFLECTIONS = 2e6;
/** Atoms times reflections: some seconds of work. */
const MAX_TERMS = 4e8;

const FORM_FACTORS = new Map(
  readFileSync(join(import.meta.dirname, 'form-factors.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .map(([element, ...coefficients]) => [element, coefficients.map(Number)]),
);

function formFactor(element: string, spacing: number): number {
  const row = defined(FORM_FACTORS.get(element));
  const gaussian = (a: number, term: number) => a * Math.exp(-defined(row[4 + term]) / (2 * spacing) ** 2);
  return row.slice(0, 4).reduce((sum, a, term) => sum + gaussian(a, term), defined(row[8]));
}

/** |F|², where F = Σ f exp(2πi h·x), without thermal motion or anomalous dispersion. */
function squaredFactors({ sites }: Structure): (miller: Vec3, spacing: number) => number {
  const byElement = Map.groupBy(sites, (site) => site.element);
  return (miller, spacing) => {
    let [real, imaginary] = [0, 0];
    for (const [element, own] of byElement) {
      const factor = formFactor(element, spacing);
      for (const { position } of own) {
        const phase = 2 * Math.PI * dot(miller, position);
        real += factor * Math.cos(phase);
        imaginary += factor * Math.sin(phase);
      }
    }
    return real ** 2 + imaginary ** 2;
  };
}

/** One of each pair h, -h, which scatter alike, by falling spacing. */
function reflectionsOf(cell: Structure, smallest: number, largest: number) {
  const limits = triple((i) => Math.floor(norm(cell.lattice[i]) / smallest));
  const count = limits.reduce((product, limit) => product * (2 * limit + 1), 1);
  if (count > MAX_REFLECTIONS || count * cell.sites.length > MAX_TERMS) {
    throw new Rejection(
      `A cell of ${cell.sites.length} atoms has too many reflections in that range. Lower its upper angle, or use a longer wavelength.`,
    );
  }
  const [reciprocal, squaredFactor] = [transpose(inverse(cell.lattice)), squaredFactors(cell)];
  return indicesUpTo(limits)
    .filter(
      (miller) =>
        byCustom(
          miller,
          triple((i) => -miller[i]),
        ) < 0,
    )
    .map((miller) => ({ miller, spacing: 1 / norm(apply(miller, reciprocal)) }))
    .filter(({ spacing }) => spacing > smallest && spacing <= largest)
    .map(({ miller, spacing }) => ({ miller, spacing, strength: squaredFactor(miller, spacing) }))
    .filter(({ strength }) => strength > 1e-6)
    .sort((a, b) => b.spacing - a.spacing);
}

export function powderPattern(structure: Structure, { radiation, range }: XrdOptions): XrdPattern {
  if (hasVacuum(structure)) {
    throw new Rejection('This structure has vacuum, so its peaks would be those of the box. Use a bulk crystal.');
  }
  const wavelength = typeof radiation === 'number' ? radiation : K_ALPHA[radiation];
  const spacingAt = (twoTheta: number) => wavelength / (2 * Math.sin((twoTheta / 2) * DEGREE));
  if (spacingAt(range[1]) < SMALLEST_SPACING) {
    const highest = Math.floor((2 * Math.asin(wavelength / (2 * SMALLEST_SPACING))) / DEGREE);
    throw new Rejection(`At ${wavelength} Å the form factors hold only up to 2θ = ${highest}°. End the range there.`);
  }
  // X-rays see neither moments nor constraints.
  const { conventional } = standardise(bare(structure));

  const rings: ReturnType<typeof reflectionsOf>[] = [];
  for (const reflection of reflectionsOf(conventional, spacingAt(range[1]), spacingAt(range[0]))) {
    const ring = rings.at(-1);
    if (ring && defined(ring[0]).spacing - reflection.spacing < 1e-7) ring.push(reflection);
    else rings.push([reflection]);
  }
  if (rings.length === 0)
    throw new Rejection(`No peak lies between 2θ = ${range[0]}° and ${range[1]}°. Widen the range.`);

  const peaks = rings.map((ring) => {
    const strongest = Math.max(...ring.map(({ strength }) => strength));
    const leading = ring.filter(({ strength }) => strength > 0.9999 * strongest);
    const { miller, spacing } = defined(leading.sort((a, b) => byCustom(a.miller, b.miller))[0]);
    const theta = Math.asin(wavelength / (2 * spacing));
    const lorentzPolarisation = (1 + Math.cos(2 * theta) ** 2) / (Math.sin(theta) ** 2 * Math.cos(theta));
    const intensity = lorentzPolarisation * ring.reduce((sum, { strength }) => sum + strength, 0);
    return { twoTheta: (2 * theta) / DEGREE, intensity, spacing, miller };
  });
  const highest = peaks.reduce((most, { intensity }) => Math.max(most, intensity), 0);
  const scaled = peaks.map((peak) => ({ ...peak, intensity: 100 * (peak.intensity / highest) }));
  return { wavelength, peaks: scaled.filter(({ intensity }) => intensity >= WEAKEST_PEAK) };
}
