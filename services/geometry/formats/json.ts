import { messageOf, Rejection } from '#lib/errors.ts';
import type { FileStructure, Format } from './file-structure.ts';
import { fromOptimade } from './json-optimade.ts';
import { fromOqmd } from './json-oqmd.ts';
import { fromPymatgen } from './json-pymatgen.ts';

/** How deep a structure may lie in a reply: data[0].output.structure is four levels down. */
const MAX_DEPTH = 4;

/** A reader for each structure in a document. Replies of APIs and pymatgen's entries wrap them. */
function structuresIn(document: unknown, depth = 0): (() => FileStructure)[] {
  if (typeof document !== 'object' || document === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(document)) return document.flatMap((item) => structuresIn(item, depth + 1));
  const { data, output, structure, type } = document as Record<string, unknown>;
  if ('unit_cell' in document) return [() => fromOqmd(document)];
  if ('sites' in document) return [() => fromPymatgen(document)];
  if ('attributes' in document && (type ?? 'structures') === 'structures') return [() => fromOptimade(document)];
  return structuresIn(structure ?? data ?? output, depth + 1);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Rejection(
      `Its syntax is broken, or it is truncated (${messageOf(error)}). Correct that, or copy it again.`,
    );
  }
}

function readJson(text: string): FileStructure {
  const [only, ...others] = structuresIn(parse(text));
  if (!only) {
    throw new Rejection(
      'It holds no structure as pymatgen (sites), OQMD (unit_cell) or OPTIMADE (attributes) write one. Export it with those fields.',
    );
  }
  if (others.length > 0)
    throw new Rejection(`It holds ${others.length + 1} structures. Attach a file with only the one you mean.`);
  return only();
}

export const json: Format = {
  name: 'JSON',
  recognises: (text) => /^\s*(\[\s*)?\{\s*["}]/.test(text),
  read: readJson,
};
