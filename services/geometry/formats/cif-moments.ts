/** The magnetic CIF dictionary, in its present spelling and in the older one of MAGNDATA. */

import { momentFromAngles } from '#lib/crystal/moments.ts';
import { nearestImage, type Operation, operate } from '#lib/crystal/operations.ts';
import {
  apply,
  determinant,
  inverse,
  type Mat3,
  norm,
  scale,
  subtract,
  triple,
  type Vec3,
} from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { type CifBlock, cifNumber } from './cif-block.ts';
import type { FileSite } from './file-structure.ts';

export interface MagneticOperation extends Operation {
  /** -1 where the operation reverses time. */
  time?: number;
}

/** Cartesian, in μB, by label. */
function listedMoments(block: CifBlock, lattice: Mat3): [string, Vec3][] {
  const column = (name: string) => block.column(`_atom_site_moment_${name}`);
  const unitAxes = triple((i) => scale(lattice[i], 1 / norm(lattice[i])));
  const forms: [string[], (values: Vec3) => Vec3][] = [
    [['crystalaxis_x', 'crystalaxis_y', 'crystalaxis_z'], (values) => apply(values, unitAxes)],
    [['cartn_x', 'cartn_y', 'cartn_z'], (values) => values],
    [['spherical_modulus', 'spherical_polar', 'spherical_azimuthal'], (values) => momentFromAngles(...values)],
  ];
  const [names, toCartesian] = forms.find(([[first = '']]) => column(first).length > 0) ?? [];
  const labels = column('label');
  if (labels.length === 0 && !names) return [];
  if (labels.length === 0 || !names || !toCartesian)
    throw new Rejection('Its moments need both _atom_site_moment.label and .crystalaxis_x, y and z. Export it again.');
  const columns = names.map(column);
  return labels.map((label, row) => [
    label,
    toCartesian(triple((i) => cifNumber(columns[i]?.[row], `_atom_site_moment.${names[i]} of atom "${label}"`))),
  ]);
}

export function withMoments(atoms: FileSite[], block: CifBlock, lattice: Mat3): FileSite[] {
  const labels = new Set(block.column('_atom_site_label'));
  const moments = new Map<string | undefined, Vec3>();
  for (const [label, moment] of listedMoments(block, lattice)) {
    if (!labels.has(label))
      throw new Rejection(`It gives a moment to "${label}", which is not in its atom list. Correct the label.`);
    if (norm(subtract(moments.get(label) ?? moment, moment)) > 0)
      throw new Rejection(`It gives two moments to "${label}". Give each atom a label of its own.`);
    moments.set(label, moment);
  }
  return atoms.map((atom) => (moments.has(atom.label) ? { ...atom, moment: moments.get(atom.label) } : atom));
}

/** The moment of the image of `atom` at `position`. It is an axial vector, so an inversion leaves it alone. */
export function imageMoment(
  atom: FileSite,
  moment: Vec3,
  position: Vec3,
  operations: MagneticOperation[],
  lattice: Mat3,
): Vec3 {
  const fractional = apply(moment, inverse(lattice));
  const distanceOf = (each: Operation) =>
    norm(apply(nearestImage(subtract(operate(each, atom.position), position)), lattice));
  const [first = moment, ...others] = operations
    .filter((each) => distanceOf(each) < 0.1)
    .map(({ rotation, time = 1 }) => scale(apply(apply(fractional, rotation), lattice), time * determinant(rotation)));
  if (others.some((other) => norm(subtract(other, first)) > 0.1 + 0.05 * norm(moment)))
    throw new Rejection(
      `The moment of "${atom.label}" contradicts the magnetic symmetry of its site. Correct one of them.`,
    );
  return first;
}
