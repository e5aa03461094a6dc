import { elementOf } from '#lib/crystal/elements.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Mat3, Vec3 } from '#lib/crystal/vector.ts';
import { add, apply, cross, dot, inverse, norm, scale, subtract, transpose } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Molecule } from '../molecule/molecule.ts';

/** Cartesian, in Å. */
export type Atoms = Molecule['atoms'];

/** In Å, beyond a bond's length: from the slab for atoms that do not bind, and between two adsorbates. */
const [FROM_SLAB, FROM_EACH_OTHER] = [0.5, 0.9];
/** In Å. In a wide hollow, bond lengths alone would sink a small atom into the plane. */
const LOWEST = 0.8;
const TURNS = 24;

const unit = (vector: Vec3) => scale(vector, 1 / norm(vector));
const bondLength = (first: string, second: string) =>
  elementOf(first).covalentRadius + elementOf(second).covalentRadius;

/** The molecule with its anchor at the origin and its bonds pointing up z; without an anchor, flat about its middle. */
export function upright({ atoms, anchor }: Molecule): Atoms {
  const middle = scale(atoms.map(({ place }) => place).reduce(add), 1 / atoms.length);
  const foot = anchor === undefined ? undefined : defined(atoms[anchor]);
  const moved = atoms.map(({ element, place }) => ({ element, place: subtract(place, foot?.place ?? middle) }));
  const bonds = moved
    .filter(
      ({ element, place }, atom) => foot && atom !== anchor && norm(place) < 1.25 * bondLength(element, foot.element),
    )
    .map(({ place }) => unit(place));
  const [sum, first, second] = [bonds.reduce(add, [0, 0, 0]), bonds[0], bonds[1]];
  // A flat centre, as in CH₃, binds along its normal, on the side away from the rest of the molecule.
  const across: Vec3 = first && second ? cross(first, second) : [0, 0, 0];
  const away = dot(across, subtract(middle, foot?.place ?? middle)) < -1e-6 ? scale(across, -1) : across;
  const direction = [sum, away].find((vector) => norm(vector) > 0.3);
  if (!direction) return moved;
  const z = unit(direction);
  const x = unit(cross(Math.abs(z[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0], z));
  const turn = transpose([x, cross(z, x), z]);
  return moved.map(({ element, place }) => ({ element, place: apply(place, turn) }));
}

/** How far above a site the pose comes to rest on the slab's atoms, which are given relative to the site. */
export function restingHeight(pose: Atoms, anchor: number | undefined, slab: Atoms, normal: Vec3): number {
  let height = LOWEST - Math.min(...pose.map(({ place }) => dot(place, normal)));
  for (const [atom, { element, place }] of pose.entries()) {
    for (const other of slab) {
      const contact = bondLength(element, other.element) + (atom === anchor ? 0 : FROM_SLAB);
      const offset = subtract(other.place, place);
      const sideways = norm(cross(offset, normal));
      if (sideways < contact) height = Math.max(height, dot(offset, normal) + Math.sqrt(contact ** 2 - sideways ** 2));
    }
  }
  return height;
}

/** In Å, and negative for a clash: the room to spare between copies of a pose, periodic images included. */
function roomBetween(pose: Atoms, anchor: number | undefined, sites: Vec3[], lattice: Mat3): number {
  const toFractional = inverse(lattice);
  const atoms = sites.flatMap((site) =>
    pose.map(({ element, place }) => ({ element, position: apply(add(site, place), toFractional) })),
  );
  const neighboursOf = neighbourFinder({ lattice, sites: atoms }, 5);
  let room = 1.5;
  for (const atom of atoms.keys()) {
    const own = defined(pose[atom % pose.length]);
    for (const { index, vector, distance } of neighboursOf(atom)) {
      const other = defined(pose[index % pose.length]);
      if (norm(subtract(subtract(other.place, own.place), vector)) < 1e-6) continue;
      const bond = bondLength(own.element, other.element);
      // Anchors may touch, as the atoms of a metal overlayer do.
      const areAnchors = atom % pose.length === anchor && index % pose.length === anchor;
      room = Math.min(room, distance - (areAnchors ? 0.85 * bond : bond + FROM_EACH_OTHER));
    }
  }
  return room;
}

/** The upright molecule in the slab's frame, turned about the normal to leave the most room, if any turn leaves some. */
export function roomiestPose(molecule: Molecule, sites: Vec3[], lattice: Mat3, normal: Vec3): Atoms | undefined {
  const [standing, along] = [upright(molecule), unit(lattice[0])];
  const isRound = standing.every(({ place }) => Math.hypot(place[0], place[1]) < 1e-3);
  // The cell may yet have to grow along c, so images that way do not count.
  const tall: Mat3 = [lattice[0], lattice[1], scale(normal, 1000)];
  const poses = Array.from({ length: isRound ? 1 : TURNS }, (_, step) => {
    const angle = (2 * Math.PI * step) / TURNS;
    const x = add(scale(along, Math.cos(angle)), scale(cross(normal, along), Math.sin(angle)));
    const pose = standing.map(({ element, place }) => ({
      element,
      place: apply(place, [x, cross(normal, x), normal]),
    }));
    return { pose, room: roomBetween(pose, molecule.anchor, sites, tall) };
  });
  const best = poses.reduce((most, each) => (each.room > most.room + 1e-6 ? each : most));
  return best.room < 0 ? undefined : best.pose;
}
