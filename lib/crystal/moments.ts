import { defined } from '../errors.ts';
import type { KnownTraits } from '../study/material.ts';
import type { Site, Structure } from './structure.ts';
import { add, apply, dot, inverse, type Mat3, multiply, norm, scale, subtract, triple, type Vec3 } from './vector.ts';

/** In μB. Moments that differ by less are equal, and smaller ones are the noise of a calculation. */
export const MOMENT_TOLERANCE = 0.1;

/** From a size, and the angles from z and about z in degrees. */
export function momentFromAngles(size: number, polar: number, azimuth: number): Vec3 {
  const [theta, phi] = [(polar * Math.PI) / 180, (azimuth * Math.PI) / 180];
  return scale([Math.sin(theta) * Math.cos(phi), Math.sin(theta) * Math.sin(phi), Math.cos(theta)], size);
}

export const momentOf = (site: Site): Vec3 => site.moment ?? [0, 0, 0];
export const isMagnetic = (site: Site): boolean => norm(momentOf(site)) >= MOMENT_TOLERANCE;
export const isAlongZ = (site: Site): boolean => Math.hypot(momentOf(site)[0], momentOf(site)[1]) < 1e-6;

/** The order that the moments spell out, if there are any. Those under a tenth of the largest count as induced. */
export function orderOfMoments({ sites }: Structure): KnownTraits['magnetism'] {
  const all = sites.filter(isMagnetic).map(momentOf);
  const largest = all.reduce((size, moment) => Math.max(size, norm(moment)), 0);
  const moments = all.filter((moment) => norm(moment) >= largest / 10);
  if (moments.length === 0) return undefined;
  const net = moments.reduce(add);
  // A slight canting leaves an antiferromagnet what it is.
  if (norm(net) < 0.05 * moments.reduce((sum, moment) => sum + norm(moment), 0)) return 'antiferromagnetic';
  return moments.every((moment) => dot(moment, net) > 0.98 * norm(moment) * norm(net))
    ? 'ferromagnetic'
    : 'ferrimagnetic';
}

/** The site after a rotation of Cartesian rows. A fixed direction that ends up oblique fixes each axis it touches. */
export function turnedSite(site: Site, rotation: Mat3): Site {
  const { moment, fixed } = site;
  const turned = moment && apply(moment, rotation);
  return {
    ...site,
    ...(turned && { moment: scale(turned, norm(moment) / (norm(turned) || 1)) }),
    ...(fixed && { fixed: triple((j) => rotation.some((row, i) => fixed[i] && Math.abs(row[j]) > 0.01)) }),
  };
}

/** The same fractional coordinates on a lattice that is turned, and at most slightly strained. */
export function onLattice(structure: Structure, lattice: Mat3): Structure {
  const rotation = multiply(inverse(structure.lattice), lattice);
  return { lattice, sites: structure.sites.map((site) => turnedSite(site, rotation)) };
}

/** The atoms alone, without moments, constraints or labels. */
export const bare = ({ lattice, sites }: Structure): Structure => ({
  lattice,
  sites: sites.map(({ element, position }) => ({ element, position })),
});

/** A number for each site, from 1, that is equal where element, moment and constraint are. Labels do not count. */
export function kindsOf(sites: Site[]): number[] {
  const known = new Map<string, { moment: Vec3; kind: number }[]>();
  let count = 0;
  return sites.map((site) => {
    const key = site.fixed?.includes(true) ? `${site.element}${site.fixed}` : site.element;
    const alike = known.get(key) ?? defined(known.set(key, []).get(key));
    const moment: Vec3 = isMagnetic(site) ? momentOf(site) : [0, 0, 0];
    const match = alike.find((each) => norm(subtract(each.moment, moment)) < MOMENT_TOLERANCE);
    if (match) return match.kind;
    count += 1;
    alike.push({ moment, kind: count });
    return count;
  });
}
