import { rightHanded } from './handedness.ts';
import type { Site, Structure } from './structure.ts';
import type { Vec3 } from './vector.ts';

const columns = (vector: Vec3) => vector.map((value) => value.toFixed(12).padStart(18)).join(' ');

/** VASP 5 format. Atoms keep their order, so an element that comes in several runs is named once for each. */
export function writePoscar(structure: Structure, title: string): string {
  const { lattice, sites } = rightHanded(structure);
  const starts = [...sites.keys()].filter((i) => sites[i]?.element !== sites[i - 1]?.element);
  const isSelective = sites.some((site) => site.fixed?.includes(true));
  const flags = ({ fixed = [false, false, false] }: Site) => fixed.map((isFixed) => (isFixed ? ' F' : ' T')).join('');
  return [
    title.replace(/[\p{C}\s]+/gu, ' ').slice(0, 200),
    '1.0',
    ...lattice.map(columns),
    starts.map((start) => sites[start]?.element).join(' '),
    starts.map((start, run) => (starts[run + 1] ?? sites.length) - start).join(' '),
    ...(isSelective ? ['Selective dynamics'] : []),
    'Direct',
    ...sites.map((site) => columns(site.position) + (isSelective ? flags(site) : '')),
    '',
  ].join('\n');
}
