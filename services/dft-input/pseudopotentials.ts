import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { Failure, Rejection } from '#lib/errors.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import { SSSP, type SsspTable } from './sssp-tables.ts';

export interface Pseudopotential {
  element: string;
  name: string;
  ref: FileRef;
  valence: number;
  /** As recommended, in Ry. */
  ecutwfc: number;
  ecutrho: number;
}

/** Finds pseudopotentials, and puts them in the file store, from where any runner can stage them. */
export function pseudopotentialShelf(config: Config, files: FileStore) {
  const loaded = new Map<string, Pseudopotential>();

  return async (table: SsspTable, element: string): Promise<Pseudopotential> => {
    const known = loaded.get(`${table}/${element}`);
    if (known) return known;
    const entry = SSSP[table][element];
    if (!entry)
      throw new Rejection(
        `SSSP has no pseudopotential for ${element}, so pw.x cannot be run on it. The machine-learned potential may cover it.`,
      );
    const [name, ecutwfc, ecutrho] = entry;
    const content = await readFile(join(await ensureEngine('sssp', config), 'share/sssp', table, name));
    const pseudopotential = {
      element,
      name,
      ecutwfc,
      ecutrho,
      ref: await files.put(content),
      valence: valenceOf(content.toString(), name),
    };
    loaded.set(`${table}/${element}`, pseudopotential);
    return pseudopotential;
  };
}

/** From the header of a UPF file of version 2 or 1. */
function valenceOf(upf: string, name: string): number {
  const [, attribute, field] = /z_valence\s*=\s*"([^"]+)"|^ *(\S+) +Z valence/m.exec(upf) ?? [];
  const valence = Number(attribute ?? field);
  if (!(valence > 0))
    throw new Failure(
      `The pseudopotential ${name} does not state its valence. "solido doctor" checks the installation.`,
    );
  return valence;
}
