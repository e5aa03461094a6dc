import { z } from 'zod';
import { ELEMENTS } from '#lib/crystal/elements.ts';
import { type Composition, parseFormula } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import type { Engines } from '../engines.ts';
import { fromSmiles, refuseIon } from './embed.ts';
import { smilesOf } from './formulas.ts';
import type { Molecule } from './molecule.ts';
import { atomOf, TABLE } from './table.ts';

const LONGEST_TEXT = 1000;

function builtIn(text: string): Molecule | undefined {
  const lower = text.toLowerCase().replace(/^molecular | (molecule|radical|gas)$/g, '');
  const row = TABLE.find(({ formulas, names }) => formulas.includes(text) || names.includes(lower));
  const element =
    ELEMENTS.get(text) ??
    ELEMENTS.values().find(({ name }) => [name, `atomic ${name}`, `${name} atom`].includes(lower));
  return row?.molecule ?? (element && atomOf(element));
}

function asFormula(text: string): Composition | undefined {
  try {
    return parseFormula(text);
  } catch {
    return undefined;
  }
}

async function fromFormula(text: string, composition: Composition, engines: Engines): Promise<Molecule> {
  const smiles = smilesOf(text, composition);
  // CCO and C1CC1 repeat an element and lack H, as no formula does. CS could be either, and so is not guessed.
  const isSmiles = !composition.H && /([A-Z][a-z]?)(?![a-z]).*\1(?![a-z])/.test(text);
  const molecule = (smiles || isSmiles) && (await fromSmiles(smiles ?? text, text, engines));
  if (molecule) return molecule;
  throw new Rejection(
    `The formula ${text} does not say how its atoms are joined. Which molecule is meant? Give its name, or SMILES marked as such: C2H6O, for one, is ethanol (CCO) or dimethyl ether (COC).`,
  );
}

async function fromName(name: string, engines: Engines): Promise<Molecule> {
  const smiles = await engines.rdkit.call('smiles_of_name', name, z.string(), engines.signal);
  const molecule = smiles && (await fromSmiles(smiles, name, engines));
  if (!molecule) {
    throw new Rejection(
      `"${name}" is not a formula, SMILES or a name that OPSIN knows. Give its systematic name, or SMILES.`,
    );
  }
  return { ...molecule, provenance: [`OPSIN read the name "${name}".`, ...molecule.provenance] };
}

/** A formula goes before SMILES, so CO is carbon monoxide and O an atom, unless `isSmiles`. */
export async function findMolecule(written: string, isSmiles: boolean, engines: Engines): Promise<Molecule> {
  if (written.length > LONGEST_TEXT)
    throw new Rejection(`A molecule's name or SMILES may have ${LONGEST_TEXT} characters. Attach it as a file.`);
  const text = written.normalize('NFKC').replace(/\s+/g, ' ').trim();
  if (!text) throw new Rejection('No molecule is named. Give a formula, a name or SMILES.');
  if (isSmiles) {
    const molecule = await fromSmiles(text, text, engines);
    if (!molecule) throw new Rejection(`"${text}" is not valid SMILES. Check its rings, brackets and valences.`);
    return molecule;
  }
  if (/[+−-]\d?\)?$/.test(text)) refuseIon(written);
  const known = builtIn(text);
  if (known) return known;
  const composition = asFormula(text);
  if (composition) return fromFormula(text, composition, engines);
  return (await fromSmiles(text, text, engines)) ?? fromName(text, engines);
}
