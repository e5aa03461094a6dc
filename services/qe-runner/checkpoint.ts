import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Structure } from '#lib/crystal/structure.ts';
import type { PwInput } from '#lib/qe/pw-input.ts';
import type { PwLog } from '#lib/qe/pw-log.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { PwRun } from '#lib/tasks/qe-runner.ts';
import { log } from '#lib/telemetry/log.ts';

/** How far an interrupted relaxation had come, with the files and the cost of its earlier parts. */
const Checkpoint = PwRun.pick({ files: true, cpuSeconds: true, scfIterations: true }).extend({
  structure: Structure,
  parts: z.int(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

const entryOf = (key: string) => `checkpoints/${key}`;

export async function loadCheckpoint(files: FileStore, key: string): Promise<Checkpoint | undefined> {
  const entry = await files.readEntry(entryOf(key));
  return entry && Checkpoint.parse(JSON.parse(entry.toString()));
}

/** Saves each new geometry of a relaxation, so that an interruption costs at most one step. */
export function checkpointer(
  { folder, files, ranks }: { folder: string; files: FileStore; ranks: number },
  key: string,
  input: PwInput,
  earlier: Checkpoint | undefined,
) {
  const started = performance.now();
  const parts = (earlier?.parts ?? 0) + 1;
  let saving = Promise.resolve();

  async function store(structure: Checkpoint['structure'], scfIterations: number): Promise<void> {
    const checkpoint: Checkpoint = {
      structure,
      parts,
      scfIterations: (earlier?.scfIterations ?? 0) + scfIterations,
      // The CPU time of a process that is killed is never reported; busy ranks use all of their wall time.
      cpuSeconds: (earlier?.cpuSeconds ?? 0) + (ranks * (performance.now() - started)) / 1000,
      files: {
        ...earlier?.files,
        [`interrupted-${parts}.in`]: await files.putFile(join(folder, 'pw.in')),
        [`interrupted-${parts}.out`]: await files.put(await readFile(join(folder, 'pw.out'))),
      },
    };
    await files.putEntry(entryOf(key), Buffer.from(JSON.stringify(checkpoint)));
  }

  return {
    save(pwLog: PwLog) {
      const [structure, { scfIterations }] = [pwLog.lastGeometryOf(input.structure), pwLog];
      if (structure)
        saving = saving
          .then(() => store(structure, scfIterations))
          .catch((err) => log.warn({ err, key }, 'no checkpoint saved'));
    },
    settled: () => saving,
  };
}
