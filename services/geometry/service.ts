import { join } from 'node:path';
import { standardise } from '#lib/crystal/symmetry.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { CatalogueEntry } from '#lib/study/material.ts';
import {
  type Attachment,
  convertFile,
  describeFile,
  findBandPath,
  findMaterial,
  findSymmetry,
  listCatalogue,
  readMaterial,
} from '#lib/tasks/geometry.ts';
import { handle, type ServiceFactory, type TaskContext } from '#lib/tasks/service.ts';
import { bandPathOf } from './band-path.ts';
import { buildingHandlers } from './building/handlers.ts';
import { convertStructure } from './convert.ts';
import { describeStructure } from './describe.ts';
import { findInLibrary } from './find.ts';
import { readStructureFile } from './formats/read-file.ts';
import { libraryEntries } from './library/entries.ts';
import { materialFromFile } from './read.ts';

export const createService: ServiceFactory = ({ config, files }) => {
  const python = pythonWorkers(join(import.meta.dirname, 'engine.py'), config);
  const open = (attachment: Attachment, { signal }: TaskContext) =>
    readStructureFile(attachment, files, { python, signal });
  return {
    handlers: [
      ...buildingHandlers(),
      handle(listCatalogue, () => libraryEntries().map((entry) => CatalogueEntry.parse(entry))),
      handle(findMaterial, findInLibrary),
      handle(readMaterial, async ({ attachment, ...request }, context) =>
        materialFromFile(await open(attachment, context), attachment.name, request),
      ),
      handle(describeFile, async ({ attachment }, context) =>
        describeStructure(await open(attachment, context), attachment.name),
      ),
      handle(convertFile, async ({ attachment, name }, context) => {
        const { text, notes } = convertStructure(await open(attachment, context), attachment.name, name);
        return { ref: await files.put(text), notes };
      }),
      handle(findSymmetry, (structure) => standardise(structure).symmetry),
      handle(findBandPath, (structure, { signal }) => bandPathOf(structure, python, signal)),
    ],
    close: python.close,
  };
};
