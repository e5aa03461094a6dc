import { rightHanded } from '#lib/crystal/handedness.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import type { FileStructure } from '../formats/file-structure.ts';
import { orderedStructure } from '../ordered-structure.ts';
import { materialFromFile } from '../read.ts';

export function givenCell(
  file: FileStructure,
  name: string,
  phase?: string,
): { structure: Structure; notes: string[] } {
  // For its refusals alone: the material's cell is standardised, and a strain or a supercell may mean the file's own.
  materialFromFile(file, name, { phase });
  const { structure, notes } = orderedStructure(file, name);
  return { structure: rightHanded(structure), notes };
}
