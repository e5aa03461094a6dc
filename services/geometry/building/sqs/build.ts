import { z } from 'zod';
import { elementOf } from '#lib/crystal/elements.ts';
import { compositionOf } from '#lib/crystal/formula.ts';
import { shortestBond } from '#lib/crystal/measures.ts';
import { type Site, type Structure, volumePerAtom } from '#lib/crystal/structure.ts';
import { diagonal, supercellOf } from '#lib/crystal/supercell.ts';
import { SYMMETRY_TOLERANCE } from '#lib/crystal/symmetry.ts';
import { determinant } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { cellOf, contentsOf, counted } from '../cells.ts';
import type { Engines } from '../engines.ts';
import {
  compactSupercells,
  countsIn,
  defaultCells,
  describeFilling,
  FRACTION_TOLERANCE,
  MAX_SQS_SITES,
  refuseMisfit,
  type Sublattice,
} from './cell.ts';

type Options = OptionsOf<'sqs'>;

const VACANCY = 'vacancy';
/** In mean spacings of the mixed sites: in fcc, three shells of pairs and the nearest-neighbour triangle. */
const CUTOFFS = [2.05, 1.45];
const [SHAPES, STEPS, MAX_SPECIES] = [3, 10_000, 6];

const Annealed = z.object({
  supercell: z.int(),
  numbers: z.array(z.int()),
  correlations: z.array(z.object({ order: z.int(), error: z.number() })),
});

function sublatticesOf(cell: Structure, asked: Options['sublattices']): Sublattice[] {
  const composition = compositionOf(cell);
  const sublattices = Object.entries(asked).map(([host, shares]): Sublattice => {
    const [sites, fractions] = [composition[elementOf(host).symbol], Object.entries(shares)];
    if (!sites)
      throw new Rejection(`The structure has no ${host}. Name its elements: ${Object.keys(composition).join(', ')}.`);
    for (const [species] of fractions) if (species !== VACANCY) elementOf(species);
    const sum = fractions.reduce((total, [, fraction]) => total + fraction, 0);
    if (Math.abs(sum - 1) > FRACTION_TOLERANCE * fractions.length || fractions.length > MAX_SPECIES) {
      throw new Rejection(
        `The ${host} sites have ${fractions.length} fractions that add up to ${Number(sum.toFixed(4))}. Give up to ${MAX_SPECIES} that add up to 1, with ${host} and "${VACANCY}" among them if they belong.`,
      );
    }
    // A task's key ignores the order in which they were written, so the result must too.
    return { host, sites, fractions: fractions.sort(([a], [b]) => a.localeCompare(b, 'en')) };
  });
  if (sublattices.every(({ fractions }) => fractions.length === 1)) {
    throw new Rejection(
      'No sublattice is shared, so there is nothing to arrange. Give one of them two fractions or more.',
    );
  }
  return sublattices.sort((a, b) => a.host.localeCompare(b.host, 'en'));
}

/** An atom that stays keeps its moment and label. One that takes its place keeps only the constraint. */
function occupied(site: Site, species: string): Site[] {
  if (species === VACANCY) return [];
  return [
    species === site.element
      ? site
      : { element: species, position: site.position, ...(site.fixed && { fixed: site.fixed }) },
  ];
}

/** In Å. By volume alone it would be too long in a layer or a slab. */
const spacingOf = (mixed: Structure): number =>
  Math.min(Math.cbrt(volumePerAtom(mixed)), 1.05 * shortestBond(mixed).length);

function describeErrors({ correlations }: z.infer<typeof Annealed>, cutoffs: number[]): string {
  const parts = ['pair', 'triplet'].flatMap((noun, index) => {
    const errors = correlations.filter(({ order }) => order === index + 2).map(({ error }) => error);
    const mean = errors.reduce((sum, error) => sum + error, 0) / errors.length;
    const scope = `${counted(errors.length, `${noun} correlation`)} up to ${cutoffs[index]?.toFixed(2)} Å`;
    return errors.length > 0
      ? [`${mean.toFixed(4)} on average and ${Math.max(...errors).toFixed(4)} at most, over ${scope}`]
      : [];
  });
  return `The residual error against the random alloy is ${parts.join('; and ')}.`;
}

/** Zunger et al., Phys. Rev. Lett. 65, 353 (1990), by icet's simulated annealing. */
export async function buildSqs(given: Structure, options: Options, { icet, signal }: Engines): Promise<Built[]> {
  const { kind, structure: cell } = cellOf(given, 'primitive');
  const sublattices = sublatticesOf(cell, options.sublattices);
  const repeats = options.supercell ?? (kind === 'given' ? ([1, 1, 1] as const) : undefined);
  const asked = repeats && diagonal([...repeats]);
  const cells = asked ? determinant(asked) : defaultCells(cell.sites.length, sublattices);
  if (cells * cell.sites.length > MAX_SQS_SITES) {
    throw new Rejection(
      `That cell has ${cells * cell.sites.length} sites, and the limit for a quasirandom structure is ${MAX_SQS_SITES}. Use a smaller one.`,
    );
  }
  if (repeats) refuseMisfit(cells, sublattices, `${repeats.join('×')} ${kind} cells`);
  const supercells = (asked ? [asked] : compactSupercells(cell.lattice, cells, SHAPES)).map((matrix) =>
    supercellOf(cell, matrix),
  );

  // icet allows a species on one sublattice only, so each pair of host and species gets an atomic number of its own.
  const occupants = Object.keys(compositionOf(cell))
    .sort()
    .flatMap((host) => {
      const own = sublattices.find((each) => each.host === host);
      if (!own) return [{ host, species: host, fraction: 1 }];
      return countsIn(cells, own).map((count, index) => ({
        host,
        species: defined(own.fractions[index])[0],
        fraction: count / (own.sites * cells),
      }));
    });
  const numbersOn = ({ element }: Site) =>
    occupants.flatMap(({ host }, index) => (host === element ? [index + 1] : []));
  const forIcet = ({ lattice, sites }: Structure) => ({
    lattice,
    positions: sites.map((site) => site.position),
    allowed: sites.map(numbersOn),
  });
  const spacing = spacingOf({ ...cell, sites: cell.sites.filter((site) => numbersOn(site).length > 1) });
  const cutoffs = CUTOFFS.map((factor) => factor * spacing);
  const request = {
    cell: forIcet(cell),
    supercells: supercells.map(forIcet),
    fractions: occupants.map(({ fraction }) => fraction),
    cutoffs,
    tolerance: SYMMETRY_TOLERANCE,
    steps: STEPS,
    seed: options.seed,
  };
  const annealed = await icet.call('anneal', request, Annealed, signal);

  const { lattice, sites } = defined(supercells[annealed.supercell]);
  const filled = occupants.flatMap(({ species }, index) =>
    sites.flatMap((site, atom) => (annealed.numbers[atom] === index + 1 ? occupied(site, species) : [])),
  );
  const order = [...new Set(sites.flatMap((site) => numbersOn(site).map((number) => occupants[number - 1]?.species)))];
  const structure = { lattice, sites: filled.sort((a, b) => order.indexOf(a.element) - order.indexOf(b.element)) };
  const description = `A special quasirandom structure of ${contentsOf(structure)} in ${counted(cells, `${kind} cell`)}, annealed by icet with seed ${options.seed}: ${describeFilling(cells, sublattices)}. ${describeErrors(annealed, cutoffs)} It has the host's lattice, so it needs relaxing.`;
  return [{ name: 'sqs', structure, description }];
}
