import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { Command } from 'commander';
import { compositionOf, formatFormula } from '#lib/crystal/formula.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { withoutCitations } from '#lib/study/citations.ts';
import { OPERATIONS, type OperationName, XrdOptions } from '#lib/study/operations.ts';
import { type Built, buildMolecule, buildStructures, diffract, readCell, writeCell } from '#lib/tasks/building.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { findMaterial } from '#lib/tasks/geometry.ts';
import { withGeometry } from '../client.ts';
import { addFlags, optionsFrom } from '../option-flags.ts';
import { attach } from '../question.ts';
import type { Invocation, Reply } from '../runtime.ts';
import { table } from '../terminal.ts';
import { writeFiles } from '../write-files.ts';

type Flags = Record<string, unknown> & { phase?: string; source?: string };
type Output = { out: string; format?: string };

const ENDINGS: Record<string, string> = { poscar: 'vasp', pw: 'in' };

export function addOperationFlags(command: Command): void {
  const name = command.name();
  addFlags(command, name === 'xrd' ? XrdOptions : OPERATIONS[name as OperationName]);
}

/** A file, or a material such as "Cu", "calcite", "rutile TiO2" or "mp-149". */
async function structureFrom(
  caller: Caller,
  source: string,
  { phase, source: database }: Flags,
): Promise<{ structure: Structure; notes: string[]; latticeGuessed?: boolean }> {
  const isFile = existsSync(source) && statSync(source).isFile();
  if (isFile || /\/|\.[a-z]+$|POSCAR|CONTCAR/.test(source)) {
    return call(caller, readCell, { attachment: await attach(source, caller.files), phase });
  }
  const [, before, formula = source] = (phase === undefined && source.match(/^(.+)\s((?:[A-Z][a-z]?|[\d()])+)$/)) || [];
  const named = /^(mp|oqmd|cod)-\w+$|^\d+$/i.test(source) ? { id: source } : { formula };
  const { structure, provenance, latticeGuessed } = await call(caller, findMaterial, {
    ...named,
    phase: phase ?? before,
    source: database,
  });
  return { structure, notes: provenance.map(withoutCitations), latticeGuessed };
}

/** One file if `out` is named like one, and otherwise a folder with a file for each structure. */
function pathsFor(built: Built[], { out, format }: Output): string[] {
  const ending = format && (ENDINGS[format] ?? format);
  const isFolder =
    out.endsWith('/') ||
    (existsSync(out) ? statSync(out).isDirectory() : !/\.[a-z]+$|(POSCAR|CONTCAR)[^/]*$/i.test(out));
  // A CIF cannot say which atoms are fixed.
  const usual = built.some(({ structure }) => structure.sites.some((site) => site.fixed)) ? 'extxyz' : 'cif';
  if (isFolder) return built.map(({ name }) => join(out, `${name}.${ending ?? usual}`));
  if (
    ending &&
    extname(out).toLowerCase() !== `.${ending}` &&
    !(ending === 'vasp' && /POSCAR|CONTCAR/i.test(basename(out)))
  ) {
    throw new Rejection(
      `The name ${out} does not go with --format ${format}. End it in .${ending}, or leave out --format.`,
    );
  }
  if (built.length > 1) {
    throw new Rejection(
      `That gives ${built.length} structures (${built
        .slice(0, 8)
        .map(({ name }) => name)
        .join(', ')}${built.length > 8 ? ', ...' : ''}), and ${out} holds one. Name a folder, or narrow the request.`,
    );
  }
  return [out];
}

async function deliver(caller: Caller, built: Built[], output: Output, origin: string[]): Promise<Reply> {
  const paths = pathsFor(built, output);
  const taken = paths.find((path) => existsSync(path));
  if (taken) throw new Rejection(`${taken} already exists. Remove it, or choose another name.`);
  const written = await Promise.all(
    built.map(async ({ name, structure, description }, index) => {
      const file = paths[index] ?? output.out;
      const { ref, notes } = await call(caller, writeCell, { structure, name: basename(file) });
      const formula = formatFormula(compositionOf(structure));
      return { ref, about: { name, file, formula, sites: structure.sites.length, description, notes } };
    }),
  );
  const folder = Object.fromEntries(written.map(({ ref, about }) => [basename(about.file), ref]));
  await writeFiles(dirname(paths[0] ?? output.out), folder, caller.files);
  const structures = written.map(({ about }) => about);
  const lines = structures.map(({ file, description, notes }) => [`Wrote ${file}`, description, ...notes].join('\n  '));
  return { json: { structures, notes: origin }, text: [...origin, ...lines].join('\n') };
}

export function build(
  invocation: Invocation,
  operation: OperationName,
  source: string,
  flags: Flags & Output,
): Promise<Reply> {
  const options = optionsFrom<unknown>(flags, OPERATIONS[operation]);
  return withGeometry(invocation, `structure ${operation}`, async (caller) => {
    const { structure, notes } = await structureFrom(caller, source, flags);
    return deliver(caller, await call(caller, buildStructures, { structure, operation, options }), flags, notes);
  });
}

export const molecule = (invocation: Invocation, text: string, flags: Output & { smiles?: boolean }): Promise<Reply> =>
  withGeometry(invocation, 'structure molecule', async (caller) => {
    const { formula, structure, provenance } = await call(caller, buildMolecule, {
      text,
      smiles: flags.smiles ?? false,
    });
    return deliver(caller, [{ name: formula, structure, description: provenance.join(' ') }], flags, []);
  });

export function xrd(invocation: Invocation, source: string, flags: Flags): Promise<Reply> {
  const options = optionsFrom(flags, XrdOptions);
  return withGeometry(invocation, 'structure xrd', async (caller) => {
    const { structure, notes, latticeGuessed } = await structureFrom(caller, source, flags);
    if (latticeGuessed)
      throw new Rejection(
        `The lattice of ${source} is only a guess, so its peaks would be too. Relax it in a study first, or give a file.`,
      );
    const pattern = await call(caller, diffract, { structure, options });
    const rows = pattern.peaks.map(({ twoTheta, spacing, miller, intensity }) => [
      twoTheta.toFixed(2),
      spacing.toFixed(4),
      miller.join(' '),
      intensity.toFixed(2),
    ]);
    const peaks = table([['2θ (°)', 'd (Å)', 'h k l', 'Intensity'], ...rows]);
    return {
      json: { ...pattern, notes },
      text: [...notes, `The wavelength is ${pattern.wavelength} Å.`, peaks].join('\n'),
    };
  });
}
