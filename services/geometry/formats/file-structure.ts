import type { Site } from '#lib/crystal/structure.ts';
import type { Mat3 } from '#lib/crystal/vector.ts';
import type { PythonWorkers } from '#lib/python/bridge.ts';

export interface FileSite extends Site {
  occupancy: number;
  /** D or T, where the file names an isotope of hydrogen. */
  isotope?: string;
  /** Hydrogen that the file says is bound here, whether or not it gives positions for it. */
  attachedHydrogens?: number;
}

/** What a file holds, in its own cell and with its symmetry applied. Nothing has been rounded away. */
export interface FileStructure {
  lattice: Mat3;
  sites: FileSite[];
  declared?: { formula: string /** How many times the cell holds the formula. */; units?: number };
  /** In Å: how far rounding may have moved an atom, where the coordinates have few digits. */
  precision?: number;
  /** Whether `fixed` refers to the cell vectors, as in VASP, and not to x, y and z. */
  fixesAlongCell?: boolean;
  /** In e, where the file gives the cell a net charge. */
  charge?: number;
  /** Sentences on what the reader had to assume. */
  notes: string[];
}

export interface ReadingContext {
  python: PythonWorkers;
  signal: AbortSignal;
}

export interface Format {
  /** With its article, as it stands in a sentence. */
  name: string;
  /** Judges by content, since names such as POSCAR_old and download.txt say little. Lines end in \n. */
  recognises(text: string): boolean;
  /** A Rejection says what is wrong and where; the caller adds the file's name. */
  read(text: string, context: ReadingContext): FileStructure | Promise<FileStructure>;
}
