import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Takes a step that undoes something. Steps run last first. */
export type Defer = (undo: () => unknown) => void;

/** Give it `afterEach` or `afterAll`. */
export function cleanup(hook: (run: () => Promise<void>) => void): Defer {
  const steps: (() => unknown)[] = [];
  hook(async () => {
    for (const undo of steps.splice(0).reverse()) await undo();
  });
  return (undo) => void steps.push(undo);
}

export function temporaryFolder(defer: Defer): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'solido-test-')));
  defer(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
