import { join } from 'node:path';
import { standardise } from '#lib/crystal/symmetry.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { CatalogueEntry } from '#lib/study/material.ts';
import { findBandPath, findMaterial, findSymmetry, listCatalogue } from '#lib/tasks/geometry.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { bandPathOf } from './band-path.ts';
import { findInLibrary } from './find.ts';
import { libraryEntries } from './library/entries.ts';

export const createService: ServiceFactory = ({ config }) => {
  const python = pythonWorkers(join(import.meta.dirname, 'engine.py'), config);
  return {
    handlers: [
      handle(listCatalogue, () => libraryEntries().map((entry) => CatalogueEntry.parse(entry))),
      handle(findMaterial, findInLibrary),
      handle(findSymmetry, (structure) => standardise(structure).symmetry),
      handle(findBandPath, (structure, { signal }) => bandPathOf(structure, python, signal)),
    ],
    close: python.close,
  };
};
