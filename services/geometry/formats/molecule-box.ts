import { add, apply, cross, dot, inverse, type Mat3, norm, scale, triple, type Vec3 } from '#lib/crystal/vector.ts';

/** In Å, between the outermost atoms and their periodic images. */
const VACUUM = 12;
const AXES: Mat3 = triple((i) => triple((j) => Number(i === j)));

/** The unit vector at right angles to one or two others that is nearest to x, y or z. */
function normalTo([first, second]: Vec3[], axis: Vec3): Vec3 {
  if (!first) return axis;
  const normals = second
    ? [cross(first, second)]
    : [axis, ...AXES].map((each) => add(each, scale(first, -dot(each, first) / dot(first, first))));
  const normal = normals.find((each) => norm(each) > 0.5) ?? axis;
  return scale(normal, (dot(normal, axis) < 0 ? -1 : 1) / norm(normal));
}

/** Completes a cell that lacks vectors with vacuum, and centres the atoms in it. `points` are Cartesian, in Å. */
export function inBox(
  given: (Vec3 | undefined)[],
  points: Vec3[],
): { lattice: Mat3; positions: Vec3[]; notes: string[] } {
  const directions = given.filter((vector) => vector !== undefined);
  const missing = 3 - directions.length;
  let shift: Vec3 = [0, 0, 0];
  const lattice = triple((i) => {
    if (given[i]) return given[i];
    const normal = normalTo(directions, AXES[i]);
    directions.push(normal);
    const heights = points.map((point) => dot(point, normal));
    const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
    shift = add(shift, scale(normal, VACUUM / 2 - lowest));
    return scale(normal, highest - lowest + VACUUM);
  });
  const toFractional = inverse(lattice);
  const note =
    missing === 3
      ? `It has no cell, so it is taken as a molecule, in a box that leaves ${VACUUM} Å between its images.`
      : `It is periodic along only ${3 - missing} of its axes, so ${VACUUM} Å of vacuum were added along the rest.`;
  return {
    lattice,
    positions: points.map((point) => apply(add(point, shift), toFractional)),
    notes: missing > 0 ? [note] : [],
  };
}
