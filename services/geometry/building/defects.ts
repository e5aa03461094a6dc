import { elementOf } from '#lib/crystal/elements.ts';
import { reducedLattice } from '#lib/crystal/neighbours.ts';
import { elementsOf, type Structure } from '#lib/crystal/structure.ts';
import { diagonal } from '#lib/crystal/supercell.ts';
import { norm, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { atomBudget, type Cell, cellOf, contentsOf, repeated } from './cells.ts';
import { equivalenceOf } from './equivalence.ts';

/** In Å, between a defect and its images. */
const SEPARATION = 8;

interface Host {
  structure: Structure;
  /** One atom of each distinct kind. `tag` is its element, with a number where the element has several. */
  sites: { atom: number; element: string; tag: string; description: string }[];
  description: string;
}

/** A cell that is larger than the conventional one, or wide enough already, was chosen by someone, and stays. */
function cellAndRepeats(given: Structure, asked: Vec3 | undefined): [Cell, Vec3] {
  const cell = cellOf(given, 'conventional');
  if (asked) return [cell, asked];
  const isWide = reducedLattice(given.lattice).every((vector) => norm(vector) >= SEPARATION);
  if (isWide || given.sites.length > cell.structure.sites.length)
    return [{ kind: 'given', structure: given }, [1, 1, 1]];
  return [cell, triple((i) => Math.ceil(SEPARATION / norm(cell.structure.lattice[i])))];
}

function hostOf(given: Structure, elements: string[], asked: Vec3 | undefined): Host {
  const present = elementsOf(given);
  const absent = elements.find((element) => !present.includes(elementOf(element).symbol));
  if (absent) throw new Rejection(`The structure has no ${absent}. Name one of its elements: ${present.join(', ')}.`);

  const [cell, repeats] = cellAndRepeats(given, asked);
  const structure = repeated(cell.structure, diagonal(repeats));
  const copies = structure.sites.length / cell.structure.sites.length;
  const { atoms, spaceGroup } = equivalenceOf(cell.structure);
  const orbits = [...Map.groupBy(atoms.keys(), (atom) => atoms[atom]?.orbit).values()];
  const sites = elements.flatMap((element) => {
    const own = orbits.filter(([first]) => cell.structure.sites[defined(first)]?.element === element);
    return own.map((members, index) => {
      const first = defined(members[0]);
      const { wyckoff, siteSymmetry } = defined(atoms[first]);
      const { label } = defined(cell.structure.sites[first]);
      const place = defined(structure.sites[first * copies]).position.map((part) => part.toFixed(4));
      return {
        atom: first * copies,
        element,
        tag: own.length > 1 ? `${element}-${index + 1}` : element,
        description: `the ${element} atom${label ? ` ${label}` : ''} at (${place.join(', ')}), on Wyckoff site ${wyckoff} of ${spaceGroup} (site symmetry ${siteSymmetry}, multiplicity ${members.length * copies} in this cell)`,
      };
    });
  });
  atomBudget('Name one element, or use a smaller or more symmetric cell.')(sites.length * structure.sites.length);
  const separation = Math.min(...reducedLattice(structure.lattice).map(norm));
  const shape = `${copies > 1 ? `a ${repeats.join('×')} supercell of ` : ''}the ${cell.kind} cell`;
  return {
    structure,
    sites,
    description: `The host is ${shape}, in which images are ${separation.toFixed(1)} Å apart.`,
  };
}

export function buildVacancies(given: Structure, { element, supercell }: OptionsOf<'vacancy'>): Built[] {
  const host = hostOf(given, element === undefined ? elementsOf(given) : [element], supercell);
  if (host.structure.sites.length === 1) {
    throw new Rejection('A vacancy would leave this cell of 1 atom empty. Ask for a larger supercell.');
  }
  return host.sites.map(({ atom, tag, description }) => {
    const structure = { ...host.structure, sites: host.structure.sites.toSpliced(atom, 1) };
    return {
      name: `V_${tag}`,
      structure,
      description: `A vacancy in place of ${description}, which leaves ${contentsOf(structure)}. ${host.description}`,
    };
  });
}

/** The new atom keeps the site's constraint. The moment and the label belonged to the atom that left. */
export function buildSubstitutions(given: Structure, options: OptionsOf<'substitution'>): Built[] {
  const { symbol: element } = elementOf(options.element);
  const hosts = options.replaces === undefined ? elementsOf(given) : [options.replaces];
  const others = hosts.filter((each) => each !== element);
  if (others.length === 0)
    throw new Rejection(`Putting ${element} in place of ${element} changes nothing. Name another element.`);
  const host = hostOf(given, others, options.supercell);
  return host.sites.map(({ atom, tag, description }) => {
    const { position, fixed } = defined(host.structure.sites[atom]);
    const sites = [...host.structure.sites.toSpliced(atom, 1), { element, position, ...(fixed && { fixed }) }];
    const structure = { ...host.structure, sites };
    return {
      name: `${element}_${tag}`,
      structure,
      description: `${element} in place of ${description}, which gives ${contentsOf(structure)}. ${host.description}`,
    };
  });
}
