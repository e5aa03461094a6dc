import { join } from 'node:path';
import { standardise } from '#lib/crystal/symmetry.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { CatalogueEntry } from '#lib/study/material.ts';
import { readCell, writeCell } from '#lib/tasks/building.ts';
import {
  type Attachment,
  convertFile,
  describeFile,
  describeFiles,
  findBandPath,
  findMaterial,
  findSymmetry,
  listCatalogue,
  readMaterial,
} from '#lib/tasks/geometry.ts';
import { handle, type ServiceFactory, type TaskContext } from '#lib/tasks/service.ts';
import { bandPathOf } from './band-path.ts';
import { givenCell } from './building/given-cell.ts';
import { createBuilders } from './building/handlers.ts';
import { convertStructure, writeStructure } from './convert.ts';
import { describeEach, describeStructure } from './describe.ts';
import { findAnywhere } from './find.ts';
import { readStructureFile } from './formats/read-file.ts';
import { libraryEntries } from './library/entries.ts';
import { materialFromFile } from './read.ts';

export const createService: ServiceFactory = ({ config, files }) => {
  const python = pythonWorkers(join(import.meta.dirname, 'engine.py'), config);
  const builders = createBuilders(config);
  const open = (attachment: Attachment, { signal }: TaskContext) =>
    readStructureFile(attachment, files, { python, signal });
  return {
    handlers: [
      ...builders.handlers,
      handle(listCatalogue, () => libraryEntries().map((entry) => CatalogueEntry.parse(entry))),
      handle(findMaterial, (request, { signal }) =>
        findAnywhere(request, { files, offline: config.offline, env: process.env, signal }),
      ),
      handle(readMaterial, async ({ attachment, ...request }, context) =>
        materialFromFile(await open(attachment, context), attachment.name, request),
      ),
      handle(describeFile, async ({ attachment }, context) =>
        describeStructure(await open(attachment, context), attachment.name, { python, signal: context.signal }),
      ),
      handle(describeFiles, (contents, { signal }) => describeEach(contents, { python, signal })),
      handle(convertFile, async ({ attachment, name }, context) => {
        const { text, notes } = convertStructure(await open(attachment, context), attachment.name, name);
        return { ref: await files.put(text), notes };
      }),
      handle(readCell, async ({ attachment, phase }, context) =>
        givenCell(await open(attachment, context), attachment.name, phase),
      ),
      handle(writeCell, async ({ structure, name }) => {
        const { text, notes } = writeStructure(structure, name);
        return { ref: await files.put(text), notes };
      }),
      handle(findSymmetry, (structure) => standardise(structure).symmetry),
      handle(findBandPath, (structure, { signal }) => bandPathOf(structure, python, signal)),
    ],
    async close() {
      await Promise.all([python.close(), builders.close()]);
    },
  };
};
