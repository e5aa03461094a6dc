import type { z } from 'zod';
import { formatMesh, meshFor } from '#lib/crystal/k-mesh.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import type { KMesh, Method, MethodRequest } from '#lib/study/method.ts';
import type { Settings } from '#lib/tasks/dft-input.ts';
import type { options } from './options.ts';

type Options = z.infer<typeof options>;

export interface ScanValue {
  label: string;
  /** As an answer gives it. */
  value: number | string;
  /** Its place on the plot. */
  x: number;
  method: MethodRequest;
}

export interface Parameter {
  topic: 'cutoffs' | 'mesh';
  title: string;
  quantity: 'converged_ecutwfc' | 'converged_k_mesh';
  axis: string;
  /** From coarse to fine. */
  values: ScanValue[];
  /** How many of them are always calculated. The rest are added only while the energy has not converged. */
  certain: number;
  requested: boolean;
  describe(values: ScanValue[]): string;
}

const span = (values: ScanValue[]) => `${values[0]?.value} to ${values.at(-1)?.value}`;

function cutoffs(asked: Options, method: Method, settings: Settings): Parameter {
  if (method.ecutwfc && !asked.cutoffs)
    throw new Rejection('The cutoff is both fixed and to be scanned. Which cutoffs should the scan have?');
  const lowest = Math.max(20, 10 * Math.round(0.06 * settings.ecutwfc));
  const usual = Array.from({ length: 14 }, (_, i) => lowest + 10 * i);
  const list = [...new Set(asked.cutoffs ?? usual)].sort((a, b) => a - b);
  if (method.ecutrho && method.ecutrho < 4 * Math.max(...list)) {
    throw new Rejection(
      `ecutrho is fixed at ${method.ecutrho} Ry, less than four times the scan's highest cutoff. Can it be higher, or follow the cutoff?`,
    );
  }
  return {
    topic: 'cutoffs',
    title: 'Wavefunction cutoff',
    quantity: 'converged_ecutwfc',
    axis: 'Wavefunction cutoff (Ry)',
    values: list.map((ecutwfc) => ({ label: `ecutwfc-${ecutwfc}`, value: ecutwfc, x: ecutwfc, method: { ecutwfc } })),
    certain: asked.cutoffs ? list.length : 5,
    requested: asked.cutoffs !== undefined,
    describe: (values) =>
      `${values.length} cutoffs from ${span(values)} Ry, with the density cutoff ${method.ecutrho ? `fixed at ${method.ecutrho} Ry` : 'in a fixed ratio to them'}`,
  };
}

const USUAL_SPACINGS = [0.5, 0.4, 0.32, 0.26, 0.21, 0.17, 0.14, 0.12, 0.1, 0.085, 0.07];
const sizeOf = (mesh: KMesh) => mesh[0] * mesh[1] * mesh[2];

function meshes(asked: Options, method: Method, settings: Settings, { lattice }: Structure): Parameter {
  const requested = Boolean(asked.kMeshes ?? asked.kSpacings);
  if ((method.kMesh ?? method.kSpacing) && !requested)
    throw new Rejection('The k-point mesh is both fixed and to be scanned. Which meshes should the scan have?');
  const all = asked.kMeshes ?? (asked.kSpacings ?? USUAL_SPACINGS).map((spacing) => meshFor(lattice, spacing));
  const list = [...new Map(all.map((mesh) => [formatMesh(mesh), mesh])).values()].sort((a, b) => sizeOf(a) - sizeOf(b));
  return {
    topic: 'mesh',
    title: 'k-point mesh',
    quantity: 'converged_k_mesh',
    axis: 'k-points along an axis (geometric mean)',
    values: list.map((kMesh) => ({
      label: `k-${kMesh.join('x')}`,
      value: formatMesh(kMesh),
      x: Number(Math.cbrt(sizeOf(kMesh)).toFixed(2)),
      method: { kMesh, kSpacing: undefined },
    })),
    certain: requested ? list.length : Math.min(list.length, settings.character === 'metal' ? 7 : 5),
    requested,
    describe: (values) => `${values.length} Γ-centred meshes [@monkhorst-pack] from ${span(values)}`,
  };
}

export function topicsOf({ parameter, cutoffs, kMeshes, kSpacings }: Options): Parameter['topic'][] {
  const listed = { cutoffs: Boolean(cutoffs), mesh: Boolean(kMeshes ?? kSpacings) };
  const both = parameter === 'both' || (!parameter && listed.cutoffs === listed.mesh);
  if (both) return ['cutoffs', 'mesh'];
  return parameter === 'cutoff' || listed.cutoffs ? ['cutoffs'] : ['mesh'];
}

export function parametersOf(asked: Options, method: Method, settings: Settings, structure: Structure): Parameter[] {
  return topicsOf(asked).map((topic) => {
    const parameter =
      topic === 'cutoffs' ? cutoffs(asked, method, settings) : meshes(asked, method, settings, structure);
    if (parameter.values.length < 2)
      throw new Rejection(
        `Those values all give the same ${parameter.title.toLowerCase()}. Which others should the scan have?`,
      );
    return parameter;
  });
}
