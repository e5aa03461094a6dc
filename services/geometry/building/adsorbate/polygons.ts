import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { add, apply, cross, dot, inverse, type Mat3, norm, scale, subtract, type Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Face } from './face.ts';

export interface Corner {
  atom: number;
  /** Cartesian. */
  place: Vec3;
}

/** In Å. Corners this near to one circle form one polygon, so that a relaxed square is not two triangles. */
const ROUNDNESS = 0.15;

/**
 * The Delaunay polygons of the exposed atoms, seen from above: those whose circumcircle holds no other atom.
 * For one atom, it lists the other corners of each polygon that it is in, in order round the polygon.
 */
export function polygonsAround(slab: Structure, { normal, places, exposed }: Face): (atom: number) => Corner[][] {
  const [a, b] = slab.lattice;
  const reach = 3.5 * Math.sqrt(norm(cross(a, b)) / exposed.length);
  const lattice: Mat3 = [a, b, scale(normal, 2 * reach)];
  const heightOf = (atom: number) => dot(defined(places[atom]), normal);
  const flattened = exposed.map((atom) => ({
    element: '',
    position: apply(subtract(defined(places[atom]), scale(normal, heightOf(atom))), inverse(lattice)),
  }));
  const neighboursOf = neighbourFinder({ lattice, sites: flattened }, reach);

  return (atom) => {
    const near = neighboursOf(exposed.indexOf(atom));
    const polygons = new Map<string, Corner[]>();
    for (const { vector: p } of near) {
      for (const { vector: q } of near) {
        const area = dot(cross(p, q), normal);
        if (area < 0.1) continue;
        const centre = scale(cross(subtract(scale(q, dot(p, p)), scale(p, dot(q, q))), normal), 0.5 / area);
        const outside = (point: Vec3) => norm(subtract(point, centre)) - norm(centre);
        if (2 * norm(centre) > reach || near.some(({ vector }) => outside(vector) < -ROUNDNESS)) continue;
        const corners = near
          .filter(({ vector }) => outside(vector) < ROUNDNESS)
          .sort((first, second) => dot(cross(second.vector, first.vector), normal));
        polygons.set(
          corners.map((corner) => near.indexOf(corner)).join(),
          corners.map(({ index, vector }) => {
            const other = defined(exposed[index]);
            const place = add(add(defined(places[atom]), vector), scale(normal, heightOf(other) - heightOf(atom)));
            return { atom: other, place };
          }),
        );
      }
    }
    return [...polygons.values()];
  };
}
