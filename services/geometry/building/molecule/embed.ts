import { z } from 'zod';
import { elementOf } from '#lib/crystal/elements.ts';
import { type Composition, formatFormula } from '#lib/crystal/formula.ts';
import { Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { Engines } from '../engines.ts';
import type { Molecule } from './molecule.ts';
import { atomOf, TABLE } from './table.ts';

const MAX_MOLECULE_ATOMS = 300;
const SEED = 1;
/** Atoms with a lone pair, the best donors first. */
const DONORS = ['P', 'S', 'N', 'O'];

const Graph = z.object({
  /** Canonical. The atoms are in the order in which `embed` places them. */
  smiles: z.string(),
  atoms: z.array(z.object({ element: z.string(), radicals: z.int(), charge: z.int(), bonds: z.int() })),
  fragments: z.int(),
  hasOpenStereo: z.boolean(),
});
type Graph = z.infer<typeof Graph>;

const Geometry = z.object({ places: z.array(Vec3), forceField: z.string() });

/** A radical centre, else the end of a lone pair. Hydrocarbons have neither. */
function anchorOf({ atoms }: Graph): number | undefined {
  const donors = DONORS.map((donor) =>
    atoms.findIndex(({ element, charge, bonds }) => element === donor && charge <= 0 && bonds < 4),
  );
  return [atoms.findIndex(({ radicals }) => radicals > 0), ...donors].find((atom) => atom >= 0);
}

/** The d and f blocks, whose spin a SMILES string does not tell. */
const hasInnerShell = (z: number) => (z > 20 && z < 30) || (z > 38 && z < 48) || (z > 56 && z < 80) || z > 88;

/** Hill's order: C, H, then the alphabet. */
function formulaOf({ atoms }: Graph): string {
  const elements = atoms.map(({ element }) => elementOf(element).symbol).sort();
  const composition: Composition = elements.includes('C') ? { C: 0, ...(elements.includes('H') && { H: 0 }) } : {};
  for (const element of elements) composition[element] = (composition[element] ?? 0) + 1;
  return formatFormula(composition);
}

export function refuseIon(text: string): never {
  throw new Rejection(`"${text}" is an ion, and Solido's cells are neutral. Name the neutral molecule or radical.`);
}

/** The molecule of a SMILES string, or nothing if it is not one. Messages speak of `text`, which the user wrote. */
export async function fromSmiles(
  smiles: string,
  text: string,
  { rdkit, signal }: Engines,
): Promise<Molecule | undefined> {
  const graph = await rdkit.call('graph_of', smiles, Graph.nullable(), signal);
  if (!graph) return undefined;
  const { atoms } = graph;
  if (atoms.reduce((sum, { charge }) => sum + charge, 0) !== 0) refuseIon(text);
  if (graph.fragments > 1)
    throw new Rejection(`"${text}" is a salt or a mixture, of ${graph.fragments} parts. Name one molecule.`);
  if (atoms.length > MAX_MOLECULE_ATOMS) {
    throw new Rejection(
      `The molecule has ${atoms.length} atoms, and the limit is ${MAX_MOLECULE_ATOMS}. Attach it as a file.`,
    );
  }
  if (atoms.length === 1) return atomOf(elementOf(defined(atoms[0]).element));
  const formula = formulaOf(graph);
  // Two atoms have no isomers, and SMILES would make O=O a singlet.
  const isSamePair = ({ molecule }: (typeof TABLE)[number]) =>
    String(molecule.atoms.map(({ element }) => element).sort()) === String(atoms.map(({ element }) => element).sort());
  const measured = atoms.length === 2 && TABLE.find(isSamePair);
  if (measured) return measured.molecule;

  const conformers = atoms.length > 60 ? 3 : 20;
  const geometry = await rdkit.call(
    'embed',
    { smiles: graph.smiles, seed: SEED, conformers },
    Geometry.nullable(),
    signal,
  );
  if (!geometry) throw new Rejection(`RDKit has no sound geometry for "${text}". Attach the molecule as a file.`);
  const electrons = atoms.reduce((sum, { element }) => sum + elementOf(element).number, 0);
  const isRadical = electrons % 2 === 1 || atoms.some(({ radicals }) => radicals > 0);
  return {
    formula,
    atoms: geometry.places.map((place, atom) => ({ element: defined(atoms[atom]).element, place })),
    anchor: anchorOf(graph),
    isOpenShell:
      isRadical || (atoms.some(({ element }) => hasInnerShell(elementOf(element).number)) ? undefined : false),
    provenance: [
      `${formula}, with the SMILES ${graph.smiles}, has the geometry of the lowest of ${conformers} RDKit conformers (ETKDG with seed ${SEED}, then ${geometry.forceField}).`,
      ...(graph.hasOpenStereo ? ['Its stereochemistry was left open, so this is one of its stereoisomers.'] : []),
    ],
  };
}
