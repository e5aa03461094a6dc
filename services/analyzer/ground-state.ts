import type { Structure } from '#lib/crystal/structure.ts';
import { defined } from '#lib/errors.ts';
import type { PwData } from '#lib/qe/pw-xml.ts';
import type { GroundState } from '#lib/tasks/analyzer.ts';
import { bandEdges } from './band-edges.ts';

const LARGEST_TOP_OCCUPATION = 0.005;

export function topBandIsOccupied({ states }: PwData): boolean {
  return states.some(({ occupations }) =>
    occupations.some((bands) => Math.abs(bands.at(-1) ?? 0) > LARGEST_TOP_OCCUPATION),
  );
}

/** `start` is the run's input structure, whose sites keep everything but their positions. */
export function groundStateOf(data: PwData, start: Structure): GroundState {
  const { lattice, positions, energy, magnetization, scfErrorEv } = data;
  const edges = bandEdges([data.states], data.electrons, magnetization?.total ?? 0);
  return {
    structure: { lattice, sites: start.sites.map((site, index) => ({ ...site, position: defined(positions[index]) })) },
    energy,
    forces: defined(data.forces, 'forces in the output of pw.x'),
    stress: defined(data.stress, 'a stress in the output of pw.x'),
    magnetization,
    fermiEnergy: defined(data.fermiEnergy, 'a Fermi energy in the output of pw.x'),
    meshGap: edges ? edges.conduction.energy - edges.valence.energy : 0,
    scfErrorEv,
  };
}
