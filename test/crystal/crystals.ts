import { latticeFrom } from '#lib/crystal/lattice.ts';
import { operationsOf } from '#lib/crystal/moyo.ts';
import { orbitOf } from '#lib/crystal/operations.ts';

export function crystal(group: number, cell: any, orbits: Record<string, any>) {
  const lattice = latticeFrom({ alpha: 90, beta: 90, gamma: 90, ...cell });
  const sites = Object.entries(orbits).flatMap(([element, position]) =>
    orbitOf(position, operationsOf(group), lattice, 1e-6).map((image) => ({ element, position: image })),
  );
  return { lattice, sites };
}

export function cellFor(group: number) {
  if (group >= 195) return { a: 14, b: 14, c: 14 };
  if (group >= 75) return { a: 9, b: 9, c: 11, gamma: group >= 143 ? 120 : 90 };
  return { a: 8, b: 7, c: 9.5, ...(group <= 15 && { beta: 101 }), ...(group <= 2 && { alpha: 97, gamma: 84 }) };
}

export const GENERAL = { Si: [0.113, 0.271, 0.389], O: [0.321, 0.067, 0.173], H: [0.437, 0.194, 0.043] };
