import type { ServiceResources } from '../tasks/service.ts';
import type { ResourceClass } from './classes.ts';
import type { Executor } from './executor.ts';
import { localExecutor } from './local/executor.ts';

type Resources = Pick<ServiceResources, 'config' | 'files'>;

async function load(resourceClass: ResourceClass, { config, files }: Resources): Promise<Executor> {
  switch (resourceClass.executor) {
    case 'local':
      return localExecutor(resourceClass.name, config, files);
    case 'kubernetes':
      return (await import('./kubernetes/executor.ts')).kubernetesExecutor(resourceClass, config, files);
    case 'slurm':
      return (await import('./slurm/executor.ts')).slurmExecutor(resourceClass, config, files);
  }
}

/** The executor of a class. Its code, and its cluster's client, are loaded with the first job. */
export function openExecutor(resourceClass: ResourceClass, resources: Resources): Executor {
  let loaded: Promise<Executor> | undefined;
  return {
    async run(job, watcher) {
      loaded ??= load(resourceClass, resources).catch((error) => {
        loaded = undefined;
        throw error;
      });
      return (await loaded).run(job, watcher);
    },
    close: async () => (await loaded?.catch(() => undefined))?.close(),
  };
}
