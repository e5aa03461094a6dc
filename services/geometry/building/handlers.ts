import { buildStructures } from '#lib/tasks/building.ts';
import { type Handler, handle } from '#lib/tasks/service.ts';

export function buildingHandlers(): Handler[] {
  return [
    handle(buildStructures, async ({ structure, operation, options }) =>
      (await import('./build.ts')).build(structure, operation, options),
    ),
  ];
}
