import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { nearestImage, operate } from '#lib/crystal/operations.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { add, apply, cross, dot, inverse, norm, scale, subtract, type Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import { type Equivalence, MATCH_TOLERANCE } from '../equivalence.ts';
import type { Face } from './face.ts';
import { type Corner, polygonsAround } from './polygons.ts';

export interface AdsorptionSite {
  kind: NonNullable<OptionsOf<'adsorbate'>['site']>;
  /** The atoms that form it. */
  formula: string;
  atoms: number;
  /** In Å: their mean distance from its middle. */
  radius: number;
  /** Cartesian: the middle of those atoms, and then its images in the smallest surface cell. */
  images: Vec3[];
}

const KINDS = ['top', 'bridge', 'fcc', 'hcp', 'hollow'];
/** The cosine of 25°. The terraces of fcc (211) tilt by 19°. */
const STEEPEST_TERRACE = 0.9;

/** In an acute triangle, the point equally far from each corner, by its barycentric weights. Otherwise the mean. */
function middleOf(corners: Corner[]): Vec3 {
  const places = corners.map(({ place }) => place);
  const opposite = places.map(
    (_, i) => norm(subtract(defined(places.at(i - 1)), defined(places[(i + 1) % places.length]))) ** 2,
  );
  const total = opposite.reduce((sum, square) => sum + square);
  const isAcute = places.length === 3 && opposite.every((square) => square < 0.45 * total);
  const weights = opposite.map((square) => (isAcute ? square * (total - 2 * square) : 1));
  const weighted = places.map((place, i) => scale(place, defined(weights[i]))).reduce(add);
  return scale(weighted, 1 / weights.reduce((sum, weight) => sum + weight));
}

/** In a close-packed triangle, hcp has an atom of the next plane beneath it, and fcc has none. */
function hollowKind(corners: Corner[], { normal }: Face, around: (atom: number) => Vec3[]) {
  const [p, q, r] = corners;
  if (!p || !q || !r || corners.length > 3) return 'hollow';
  const sides = [subtract(q.place, p.place), subtract(r.place, p.place), subtract(r.place, q.place)] as const;
  const side = Math.max(...sides.map(norm));
  if (side > 1.1 * Math.min(...sides.map(norm))) return 'hollow';
  const across = cross(sides[0], sides[1]);
  const down = scale(across, -Math.sign(dot(across, normal)) / norm(across));
  const beneath = around(p.atom)
    .map((vector) => subtract(add(p.place, vector), middleOf(corners)))
    .filter((offset) => dot(offset, down) > 0.15 * side && dot(offset, down) < 1.1 * side);
  if (beneath.length === 0 || -dot(down, normal) < STEEPEST_TERRACE) return 'hollow';
  const nextPlane = Math.min(...beneath.map((offset) => dot(offset, down))) + 0.15 * side;
  return beneath.some((offset) => dot(offset, down) < nextPlane && norm(cross(offset, down)) < 0.2 * side)
    ? 'hcp'
    : 'fcc';
}

/** The sites that the clean slab's symmetry tells apart: over atoms, and over the edges and polygons between them. */
export function distinctSites(slab: Structure, face: Face, { cell, operations, atoms }: Equivalence): AdsorptionSite[] {
  const upright = operations.filter(({ rotation }) => dot(apply(face.normal, rotation), face.normal) > 0.999);
  const toCell = inverse(cell.lattice);
  const coincide = (p: Vec3, q: Vec3) =>
    norm(apply(nearestImage(apply(subtract(p, q), toCell)), cell.lattice)) < MATCH_TOLERANCE;
  const [neighboursOf, polygonsAt] = [neighbourFinder(slab, 5), polygonsAround(slab, face)];
  const around = (atom: number) => neighboursOf(atom).map(({ vector }) => vector);

  const sites: AdsorptionSite[] = [];
  const offer = (kind: AdsorptionSite['kind'], corners: Corner[]) => {
    const middle = middleOf(corners);
    if (sites.some(({ images }) => images.some((image) => coincide(image, middle)))) return;
    const images = [middle];
    for (const image of upright.map((each) => operate(each, middle))) {
      // An operation may also move the slab by c.
      const level = subtract(
        image,
        scale(slab.lattice[2], dot(subtract(image, middle), face.normal) / dot(slab.lattice[2], face.normal)),
      );
      if (!images.some((other) => coincide(other, level))) images.push(level);
    }
    const members = corners
      .map(({ atom }) => defined(slab.sites[atom]))
      .sort((a, b) => a.element.localeCompare(b.element, 'en'));
    const radius = corners.reduce((sum, { place }) => sum + norm(subtract(place, middle)), 0) / corners.length;
    sites.push({
      kind,
      formula: formatFormula(compositionOf({ ...slab, sites: members })),
      atoms: corners.length,
      radius,
      images,
    });
  };

  for (const atom of new Map(face.exposed.toReversed().map((each) => [atoms[each]?.orbit, each])).values()) {
    const centre = { atom, place: defined(face.places[atom]) };
    offer('top', [centre]);
    for (const others of polygonsAt(atom)) {
      for (const end of [others[0], others.at(-1)]) offer('bridge', [centre, defined(end)]);
      offer(hollowKind([centre, ...others], face, around), [centre, ...others]);
    }
  }
  const rounded = (length: number) => Math.round(length * 1000);
  const heightOf = ({ images }: AdsorptionSite) => dot(defined(images[0]), face.normal);
  return sites.sort(
    (a, b) =>
      KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
      rounded(heightOf(b) - heightOf(a)) ||
      rounded(a.radius - b.radius) ||
      a.formula.localeCompare(b.formula, 'en'),
  );
}
