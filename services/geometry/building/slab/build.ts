import { hasVacuum } from '#lib/crystal/contacts.ts';
import { formatFormula, parseFormula, sameComposition } from '#lib/crystal/formula.ts';
import { coprime, distinctFacets } from '#lib/crystal/miller.ts';
import { turnedSite } from '#lib/crystal/moments.ts';
import { wrapped } from '#lib/crystal/operations.ts';
import { elementsOf, type Site, type Structure } from '#lib/crystal/structure.ts';
import { diagonal, supercellOf } from '#lib/crystal/supercell.ts';
import { add, apply, cross, inverse, type Mat3, norm, scale, transpose, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { conventionalAxes } from '../axes.ts';
import { atomBudget, cellOf, contentsOf, counted, numbered, refuseTooMany } from '../cells.ts';
import { equivalenceOf } from '../equivalence.ts';
import { describeBalance, describeCut } from './describe.ts';
import { bondsOf, groupsOf } from './groups.ts';
import { type Plane, type Stacking, stackingOf } from './stacking.ts';
import { type Bulk, compositionIn, relates, type Termination, terminationsOf } from './terminations.ts';

type Options = OptionsOf<'slab'>;

/** In Å. */
const THICKNESS = 10;

interface Cut {
  miller: Vec3;
  stacking: Stacking;
  termination: Termination;
}

function bulkOf(given: Structure): Bulk {
  if (hasVacuum(given)) throw new Rejection('This structure has vacuum already. Cut the slab from a bulk crystal.');
  if (given.sites.some(({ fixed }) => fixed?.includes(true) && fixed.includes(false))) {
    throw new Rejection(
      'Some atoms are fixed along only some axes, which a slab would turn. Fix them wholly, or free them.',
    );
  }
  const { structure } = cellOf(given, 'conventional');
  const { cell, operations } = equivalenceOf(structure);
  return {
    axes: conventionalAxes(structure),
    cell,
    operations,
    groups: groupsOf(cell),
    bonds: bondsOf(cell),
  };
}

/** The planes with the normal along z and a along x, in the middle of the cell. */
function assemble({ cell }: Bulk, { surface, normal }: Stacking, planes: Plane[], options: Options): Structure {
  const x = scale(surface[0], 1 / norm(surface[0]));
  const turn = transpose([x, cross(normal, x), normal]);
  const atoms = planes.flatMap(({ groups }, plane) =>
    groups.flatMap(({ centre, members }) =>
      members.map(({ atom, offset }) => ({
        site: defined(cell.sites[atom]),
        plane,
        place: apply(add(centre, offset), turn),
      })),
    ),
  );
  const heights = atoms.map(({ place }) => place[2]);
  const [bottom, top] = [Math.min(...heights), Math.max(...heights)];
  const [bx, by] = apply(surface[1], turn);
  const lattice: Mat3 = [
    [norm(surface[0]), 0, 0],
    [Math.abs(bx) < 1e-9 ? 0 : bx, by, 0],
    [0, 0, top - bottom + options.vacuum],
  ];
  const [originX, originY] = defined(atoms.at(-1)).place;
  const shift: Vec3 = [-originX, -originY, options.vacuum / 2 - bottom];
  const [toFractional, order] = [inverse(lattice), elementsOf(cell)];
  const sites = atoms.map(
    ({ site, plane, place }): Site => ({
      ...turnedSite(site, turn),
      position: wrapped(apply(add(place, shift), toFractional)),
      ...(plane < options.frozenLayers && { fixed: [true, true, true] }),
    }),
  );
  return { lattice, sites: sites.sort((a, b) => order.indexOf(a.element) - order.indexOf(b.element)) };
}

const written = (miller: Vec3, wide = ' ') => miller.join(miller.some((index) => Math.abs(index) > 9) ? wide : '');

function slabOf(
  bulk: Bulk,
  { miller, stacking, termination }: Cut,
  options: Options,
  spend: (atoms: number) => void,
): Built {
  const layers = options.layers ?? Math.ceil(THICKNESS / stacking.period - 1e-9) * stacking.planesPerPeriod;
  if (options.frozenLayers > layers) {
    throw new Rejection(
      `The (${written(miller)}) slab has ${counted(layers, 'atomic plane')}, so ${options.frozenLayers} cannot be frozen. Freeze fewer, or ask for more layers.`,
    );
  }
  const lowest = termination.top - layers + 1;
  const planes = Array.from({ length: layers }, (_, index) => stacking.planeAt(lowest + index));
  const [alongA, alongB] = options.repeats ?? [1, 1];
  const atoms = alongA * alongB * planes.flatMap(({ groups }) => groups.flatMap(({ members }) => members)).length;
  refuseTooMany(atoms, 'Ask for fewer layers or repeats, or a lower index.');
  spend(atoms);

  const structure = supercellOf(assemble(bulk, stacking, planes, options), diagonal([alongA, alongB, 1]));
  const [top, below] = [stacking.planeAt(termination.top), stacking.planeAt(lowest - 1)];
  const [topFormula, bottomFormula] = [top, defined(planes[0])].map(({ groups }) =>
    formatFormula(compositionIn(bulk, groups)),
  );
  const [a, b, c] = structure.lattice;
  const sentences = [
    `A (${written(miller)}) slab of ${counted(layers, 'atomic plane')} and ${contentsOf(structure)}, ${(c[2] - options.vacuum).toFixed(2)} Å thick, with ${options.vacuum} Å of vacuum.`,
    `Its ${alongA}×${alongB} surface cell measures ${norm(a).toFixed(3)} by ${norm(b).toFixed(3)} Å.`,
    `Its indices refer to a, b, c = ${bulk.axes.map((axis) => norm(axis).toFixed(3)).join(', ')} Å.`,
    `The top plane is ${topFormula} and the bottom one ${bottomFormula}.`,
    describeBalance(bulk, structure, relates(bulk, stacking, top.cut, below.cut, -1)),
    describeCut(bulk, termination),
    ...(options.frozenLayers > 0 ? [`It is fixed in its lowest ${counted(options.frozenLayers, 'plane')}.`] : []),
  ];
  const name = `${written(miller, '_')}-${formatFormula(termination.composition)}`.replace(/^-/, 'm').slice(0, 58);
  return { name, structure, description: sentences.join(' ') };
}

export function buildSlabs(given: Structure, options: Options): Built[] {
  const wanted = options.termination === undefined ? undefined : parseFormula(options.termination);
  const bulk = bulkOf(given);
  const rotations = bulk.operations.map(({ rotation }) => rotation);
  const facets = options.miller
    ? [coprime(options.miller)]
    : distinctFacets(defined(options.maxIndex), bulk.axes, rotations);
  const spend = atomBudget('Ask for one facet, one termination or fewer layers.');
  const offered = new Set<string>();
  const slabs = facets.flatMap((miller) => {
    const stacking = stackingOf(miller, bulk.axes, bulk.cell.lattice, bulk.groups);
    return terminationsOf(bulk, stacking).flatMap((termination) => {
      offered.add(formatFormula(termination.composition));
      if (wanted && !sameComposition(wanted, termination.composition)) return [];
      return [slabOf(bulk, { miller, stacking, termination }, options, spend)];
    });
  });
  if (slabs.length === 0) {
    throw new Rejection(
      `No such slab ends in ${options.termination}. Its top plane can be ${[...offered].join(', ')}.`,
    );
  }
  return numbered(slabs);
}
