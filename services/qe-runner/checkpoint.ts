import { z } from 'zod';
import { Structure } from '#lib/crystal/structure.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import { type PwJob, PwRun } from '#lib/tasks/qe-runner.ts';
import { log } from '#lib/telemetry/log.ts';

/** How far a calculation has come, with the files and the cost of its parts so far. */
const Progress = PwRun.pick({ files: true, cpuSeconds: true, scfIterations: true }).extend({
  structure: Structure,
  /** The density at that structure, where a part has stopped cleanly. */
  restart: PwRun.shape.restart.default({}),
  parts: z.int(),
});
export type Progress = z.infer<typeof Progress>;

const Checkpoint = Progress.extend({
  /** It names the job under way, so it stays the same when a runner is restarted. */
  attempt: z.int().default(1),
  /** What that job started from, for the runner that adopts it. */
  origin: Progress.optional(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const outsetOf = ({ input: { structure } }: PwJob): Progress => ({
  structure,
  restart: {},
  parts: 0,
  files: {},
  cpuSeconds: 0,
  scfIterations: 0,
});

export interface Checkpoints {
  load(): Promise<Checkpoint | undefined>;
  /** Saves in the background. One that still waits for its turn is passed over for the newer. */
  offer(make: () => Promise<Checkpoint>): void;
  /** Waits for those offered. */
  settled(): Promise<void>;
  save(checkpoint: Checkpoint): Promise<void>;
}

export function checkpointsOf(key: string, files: FileStore): Checkpoints {
  const name = `checkpoints/${key}`;
  const save = (checkpoint: Checkpoint) => files.putEntry(name, Buffer.from(JSON.stringify(checkpoint)));
  let saving = Promise.resolve();
  let newest: unknown;
  return {
    async load() {
      const entry = await files.readEntry(name);
      return entry && Checkpoint.parse(JSON.parse(entry.toString()));
    },
    offer(make) {
      newest = make;
      saving = saving
        .then(async () => (newest === make ? save(await make()) : undefined))
        .catch((err) => log.warn({ err, key }, 'no checkpoint saved'));
    },
    settled: () => saving,
    save,
  };
}
