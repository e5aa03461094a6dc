import { neighbourFinder } from '#lib/crystal/neighbours.ts';
import { wrapped } from '#lib/crystal/operations.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { supercellOf } from '#lib/crystal/supercell.ts';
import { add, apply, dot, inverse, type Mat3, multiply, norm, scale, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { atomBudget, counted, numbered, refuseTooMany, repeated } from '../cells.ts';
import type { Engines } from '../engines.ts';
import { equivalenceOf } from '../equivalence.ts';
import { findMolecule } from '../molecule/find.ts';
import type { Molecule } from '../molecule/molecule.ts';
import { cellsFor, compactSurfaceCell, spread } from './coverage.ts';
import { type Face, topFace } from './face.ts';
import { type Atoms, restingHeight, roomiestPose } from './pose.ts';
import { type AdsorptionSite, distinctSites } from './sites.ts';

/** In Å, between the adsorbate and the next slab. */
const LEAST_VACUUM = 8;
const ATOM_OR_PAIR: Record<string, string> = {
  hydrogen: 'H',
  nitrogen: 'N',
  oxygen: 'O',
  fluorine: 'F',
  chlorine: 'Cl',
  bromine: 'Br',
  iodine: 'I',
};

/** The slab at the size that the coverage needs, in one piece. */
interface Host {
  structure: Structure;
  face: Face;
  /** The lattice points of the smallest surface cell in it. Cartesian. */
  translations: Vec3[];
  adsorbates: number;
}

function hostOf(slab: Structure, smallest: Mat3, topAtoms: number, coverage: number | undefined): Host {
  const { cells, adsorbates } = coverage === undefined ? { cells: 1, adsorbates: 1 } : cellsFor(coverage, topAtoms);
  const structure = repeated(slab, compactSurfaceCell(slab.lattice, cells));
  const steps = multiply(structure.lattice, inverse(smallest));
  const points = supercellOf(
    { lattice: smallest, sites: [{ element: '', position: [0, 0, 0] }] },
    triple((i) => triple((j) => Math.round(steps[i][j]))),
  );
  return {
    structure,
    face: topFace(structure),
    translations: points.sites.map(({ position }) => apply(position, points.lattice)),
    adsorbates,
  };
}

/** The slab's atoms within `reach` of a place on its top face, relative to that place. */
function atomsAround({ structure, face }: Host, place: Vec3, reach: number): Atoms {
  const lattice: Mat3 = [structure.lattice[0], structure.lattice[1], scale(face.normal, 1000)];
  const toFractional = inverse(lattice);
  const sites = [...face.places, place].map((each) => ({ element: '', position: apply(each, toFractional) }));
  return neighbourFinder(
    { lattice, sites },
    reach,
  )(face.places.length).flatMap(({ index, vector }) => {
    const site = structure.sites[index];
    return site ? [{ element: site.element, place: vector }] : [];
  });
}

/** The structure and its description, or the reason why the site cannot take the adsorbates. */
function adsorbOn(site: AdsorptionSite, host: Host, molecule: Molecule): Omit<Built, 'name'> | string {
  const { structure: slab, face, translations, adsorbates } = host;
  // Copies by translation come first, since they all face the same way.
  const images = site.images.slice(0, Math.ceil(adsorbates / translations.length));
  const candidates = images.flatMap((image) => translations.map((step) => add(image, step)));
  if (candidates.length < adsorbates) return `the cell has only ${candidates.length} for ${adsorbates} adsorbates`;
  const places = spread(candidates, adsorbates, slab.lattice);
  const pose = roomiestPose(molecule, places, slab.lattice, face.normal);
  if (!pose) return `neighbouring ${molecule.formula} would collide`;

  const reach = 7 + Math.max(...pose.map(({ place }) => norm(place)));
  const height = Math.max(
    ...images.map((image) => restingHeight(pose, molecule.anchor, atomsAround(host, image, reach), face.normal)),
  );
  const added = places.flatMap((foot) =>
    pose.map(({ element, place }) => ({ element, place: add(add(foot, place), scale(face.normal, height)) })),
  );
  const vacuum = face.vacuum - added.reduce((most, { place }) => Math.max(most, dot(place, face.normal) - face.top), 0);
  const [a, b, c] = slab.lattice;
  const growth = Math.max(0, LEAST_VACUUM - vacuum);
  const lattice: Mat3 = [a, b, scale(c, 1 + growth / dot(c, face.normal))];
  const toFractional = inverse(lattice);
  const sites = [
    ...slab.sites.map((each, atom) =>
      growth > 0 ? { ...each, position: wrapped(apply(defined(face.places[atom]), toFractional)) } : each,
    ),
    ...added.map(({ element, place }) => ({ element, position: wrapped(apply(place, toFractional)) })),
  ];

  const foot = molecule.anchor === undefined ? undefined : defined(molecule.atoms[molecule.anchor]).element;
  const stance = foot ? `Its ${foot} atom is` : 'It lies flat, with its middle';
  const span = site.kind === 'bridge' ? `, ${(2 * site.radius).toFixed(2)} Å apart` : '';
  const sentences = [
    `${molecule.formula} on the ${site.kind} site over ${site.formula}${span}. ${stance} ${height.toFixed(2)} Å above the site.`,
    `The coverage is ${Number((adsorbates / face.topAtoms).toFixed(4))}: ${adsorbates} to ${counted(face.topAtoms, 'atom')} of the top plane, in a surface cell of ${norm(a).toFixed(3)} by ${norm(b).toFixed(3)} Å.`,
    ...(growth > 0
      ? [`The cell is ${growth.toFixed(2)} Å taller than the slab's, to keep ${LEAST_VACUUM} Å of vacuum.`]
      : []),
  ];
  return { structure: { lattice, sites }, description: sentences.join(' ') };
}

function adsorbateNamed(text: string, engines: Engines): Promise<Molecule> {
  const name = text.trim().replace(/^\*|\*$/g, '');
  if (Object.hasOwn(ATOM_OR_PAIR, name.toLowerCase())) {
    const symbol = ATOM_OR_PAIR[name.toLowerCase()];
    throw new Rejection(`On a surface, ${name} can be the atom or the molecule. Write ${symbol} or ${symbol}2.`);
  }
  return findMolecule(name, false, engines);
}

export async function buildAdsorbates(
  slab: Structure,
  options: OptionsOf<'adsorbate'>,
  engines: Engines,
): Promise<Built[]> {
  const face = topFace(slab);
  const molecule = await adsorbateNamed(options.molecule, engines);
  const equivalence = equivalenceOf(slab);
  const host = hostOf(slab, equivalence.cell.lattice, face.topAtoms, options.coverage);
  const atoms = host.structure.sites.length + host.adsorbates * molecule.atoms.length;
  refuseTooMany(atoms, 'Use a smaller slab.');
  // A triangular face has six sites to each atom.
  const kindsOfAtom = new Set(face.exposed.map((atom) => equivalence.atoms[atom]?.orbit)).size;
  atomBudget('Use a smaller or more symmetric slab.')(atoms * kindsOfAtom * (options.site ? 2 : 6));

  const isMixed = new Set(face.exposed.map((atom) => slab.sites[atom]?.element)).size > 1;
  const all = numbered(
    distinctSites(slab, face, equivalence).map((site) => ({
      ...site,
      name: isMixed ? `${site.kind}-${site.formula}` : site.kind,
    })),
  );
  const asked = all.filter(
    ({ kind, atoms }) => !options.site || kind === options.site || (options.site === 'hollow' && atoms > 2),
  );
  if (asked.length === 0) {
    throw new Rejection(
      `This surface has no ${options.site} site. It has ${[...new Set(all.map(({ kind }) => kind))].join(', ')}.`,
    );
  }
  const outcomes = asked.map((site) => ({ name: site.name, outcome: adsorbOn(site, host, molecule) }));
  const reasons = outcomes
    .flatMap(({ name, outcome }) => (typeof outcome === 'string' ? [`${name} (${outcome})`] : []))
    .join(', ');
  const built = outcomes.flatMap(({ name, outcome }) => (typeof outcome === 'string' ? [] : [{ name, ...outcome }]));
  if (built.length === 0)
    throw new Rejection(`No site has room for ${molecule.formula} at this coverage: ${reasons}. Ask for a lower one.`);
  const omission = reasons && ` Sites with no room at this coverage are left out: ${reasons}.`;
  return built.map((each) => ({ ...each, description: each.description + omission }));
}
