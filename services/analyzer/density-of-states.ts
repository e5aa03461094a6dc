import { defined, Failure } from '#lib/errors.ts';
import type { PwData } from '#lib/qe/pw-xml.ts';
import type { DensityOfStates } from '#lib/tasks/analyzer.ts';

const PROJECTION_FILE = /\.pdos_atm#\d+\((\w+)\)_wfc#\d+\(([spdf])\)$/;

function columnsOf(table: string): number[][] {
  const rows = table
    .split('\n')
    .filter((line) => /^\s*-?\d/.test(line))
    .map((line) => line.trim().split(/\s+/).map(Number));
  // Fortran drops the E of a three-digit exponent, which only vanishing values have.
  return (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] || 0));
}

/** Reads projwfc.x's files, given by name, and sums the projections over the atoms and shells of each kind. */
export function densityOfStates(texts: Record<string, string>, data: PwData): DensityOfStates {
  const totals = Object.entries(texts).find(([name]) => name.endsWith('.pdos_tot'));
  const spilling = /Spilling Parameter:\s*(\S+)/.exec(texts['projwfc.out'] ?? '')?.[1];
  if (!totals || !spilling) throw new Failure('projwfc.x wrote no density of states. Its output has the details.');
  const spins = defined(data.states[0]).energies.length;
  const [energies = [], ...total] = columnsOf(totals[1]);

  const projections = new Map<string, DensityOfStates['projections'][number]>();
  for (const [name, text] of Object.entries(texts).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))) {
    const [, element, orbital] = PROJECTION_FILE.exec(name) ?? [];
    if (!element || !orbital) continue;
    const earlier = projections.get(element + orbital)?.states;
    const states = columnsOf(text)
      .slice(1, 1 + spins)
      .map((values, spin) => values.map((value, i) => value + (earlier?.[spin]?.[i] ?? 0)));
    projections.set(element + orbital, { element, orbital, states });
  }

  return {
    energies,
    total: total.slice(0, spins),
    projections: [...projections.values()],
    fermiEnergy: defined(data.fermiEnergy, 'a Fermi energy in the output of pw.x'),
    completeBelow: data.states.reduce(
      (least, { energies }) => Math.min(least, ...energies.map((bands) => defined(bands.at(-1)))),
      Infinity,
    ),
    spilling: Number(spilling),
  };
}
