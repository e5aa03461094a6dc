import { isAlongZ, momentOf } from './moments.ts';
import { plainLabel, type Site, type Structure } from './structure.ts';
import { apply } from './vector.ts';

const numbers = (values: number[]) => values.map((value) => value.toFixed(12).padStart(18)).join(' ');

/** Extended xyz, with the names that ASE gives the columns of moments and constraints. */
export function writeExtxyz({ lattice, sites }: Structure): string {
  const columns = new Map<string, (site: Site) => string>([
    ['species:S:1', (site) => site.element.padEnd(2)],
    ['pos:R:3', (site) => numbers(apply(site.position, lattice))],
  ]);
  if (sites.some((site) => site.moment)) {
    const width = sites.every(isAlongZ) ? 1 : 3;
    columns.set(`initial_magmoms:R:${width}`, (site) => numbers(momentOf(site).slice(-width)));
  }
  if (sites.some((site) => site.fixed))
    columns.set('move_mask:L:3', ({ fixed = [false, false, false] }) => fixed.map((is) => (is ? 'F' : 'T')).join(' '));
  if (sites.some((site) => site.label)) columns.set('label:S:1', (site) => plainLabel(site) ?? site.element);
  const cell = lattice.flat().map((value) => value.toFixed(12));
  return [
    sites.length,
    `Lattice="${cell.join(' ')}" Properties=${[...columns.keys()].join(':')} pbc="T T T"`,
    ...sites.map((site) => [...columns.values()].map((column) => column(site)).join(' ')),
    '',
  ].join('\n');
}
