import type { Composition } from '#lib/crystal/formula.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import type { FileStructure } from '../formats/file-structure.ts';

/** What a search runs with. */
export interface Searcher {
  files: FileStore;
  offline: boolean;
  /** Addresses and keys. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

export type Query = { composition: Composition } | { id: string };

/** What a database says of one entry. */
export interface Entry {
  id: string;
  /** In eV per atom, on a scale that the database's entries of one formula share. */
  energy?: number;
  /** Whether it is known from experiment, where the database says. */
  observed?: boolean;
  /** Throws a Rejection if the entry holds no whole structure. */
  read(): FileStructure;
}

export type Get = (url: URL, headers?: Record<string, string>) => Promise<unknown>;

export interface Database {
  /** As a study names it. */
  source: string;
  title: string;
  /** With the query, it identifies a reply in the cache. */
  address: string;
  /** Every matching row, as it was sent. */
  fetch(query: Query, get: Get): Promise<unknown[]>;
  entryOf(row: unknown): Entry;
}

/** A database could not be asked, or gave no usable reply. */
export class Unavailable extends Error {}
