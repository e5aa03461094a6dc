import type { PythonWorkers } from '#lib/python/bridge.ts';

/** The Python engines, for one task. Each is installed and started on its first call. */
export interface Engines {
  rdkit: PythonWorkers;
  icet: PythonWorkers;
  signal: AbortSignal;
}
