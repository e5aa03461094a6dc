import { type Structure, volumePerAtom, withVolume } from '#lib/crystal/structure.ts';
import { add, scale, subtract, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import { type EquationOfState, fitEquationOfState } from '#lib/tasks/analyzer.ts';
import type { Freedom } from '#lib/tasks/mlip.ts';
import type { Calculator, Point } from '../../lab/calculator.ts';
import type { Lab } from '../../lab/lab.ts';
import { energyPerAtom, pressureOf } from '../mechanics.ts';

export interface Scan {
  /** In order of volume. */
  points: Point[];
  fit: EquationOfState | null;
}

export const volumeAt = ({ structure }: Point): number => volumePerAtom(structure);

const nearestTo = (volume: number, points: Point[]): Point =>
  points.reduce((best, point) =>
    Math.abs(volumeAt(point) - volume) < Math.abs(volumeAt(best) - volume) ? point : best,
  );

/** Between the two points around the volume, since the shape and the positions change with it too. */
export function structureAt(volume: number, points: Point[]): Structure {
  const above = Math.min(points.filter((point) => volumeAt(point) <= volume).length || 1, points.length - 1);
  const [low, high] = [defined(points[above - 1]), defined(points[above])];
  const share = (volume - volumeAt(low)) / (volumeAt(high) - volumeAt(low));
  const between = (from: Vec3, to: Vec3) => add(from, scale(subtract(to, from), share));
  const lattice = triple((i) => between(low.structure.lattice[i], high.structure.lattice[i]));
  const sites = low.structure.sites.map((site, index) => ({
    ...site,
    position: between(site.position, defined(high.structure.sites[index]).position),
  }));
  return withVolume({ lattice, sites }, volume * sites.length);
}

/** Calculates at volumes per atom, each from the geometry and density of the nearest point already known. */
export function sampler(calculator: Calculator, start: Structure, freedom: Freedom) {
  return (volumes: number[], known: Point[] = []): Promise<Point[]> =>
    Promise.all(
      volumes.map((volume) => {
        const near = known.length > 0 ? nearestTo(volume, known) : undefined;
        const structure = withVolume(near?.structure ?? start, volume * start.sites.length);
        return calculator.run(structure, { label: `volume-${volume.toFixed(3)}`, freedom, near });
      }),
    );
}
export type Sampler = ReturnType<typeof sampler>;

export async function fitted(lab: Lab, found: Point[], usePressure: boolean): Promise<Scan> {
  const points = found.toSorted((a, b) => volumeAt(a) - volumeAt(b));
  const data = points.map((point) => ({
    volume: volumeAt(point),
    energy: energyPerAtom(point),
    pressure: pressureOf(point),
  }));
  return { points, fit: await lab.call(fitEquationOfState, { points: data, usePressure }) };
}

export function brackets({ points, fit }: Scan, margin = 0): boolean {
  const volume = fit?.volume.value ?? Number.NaN;
  return (
    volumeAt(defined(points[0])) < volume * (1 - margin) && volume * (1 + margin) < volumeAt(defined(points.at(-1)))
  );
}
