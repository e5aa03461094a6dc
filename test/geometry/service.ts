import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { readConfig } from '#lib/config.ts';
import { Rejection } from '#lib/errors.ts';
import { pythonWorkers } from '#lib/python/bridge.ts';
import { folderStore } from '#lib/store/folder-store.ts';
import { describeFile, readMaterial } from '#lib/tasks/geometry.ts';
import { readStructure } from '../../services/geometry/formats/read-file.ts';
import { createService } from '../../services/geometry/service.ts';

const folder = mkdtempSync(join(tmpdir(), 'solido-geometry-'));
export const files = folderStore(folder);
const service = await createService({ config: readConfig(), files } as any);

const python = pythonWorkers('services/geometry/engine.py', readConfig());

afterAll(async () => {
  await python.close();
  await service.close?.();
  rmSync(folder, { recursive: true });
});

export async function run(task: any, input: unknown): Promise<any> {
  const handler = service.handlers.find((each) => each.task === task)!;
  return task.output.parse(await handler.run(task.input.parse(input), { signal: new AbortController().signal } as any));
}

export const attach = async (content: string | Uint8Array) => ({ name: 'sample', ref: await files.put(content) });
export const read = async (content: string | Uint8Array, request = {}) =>
  run(readMaterial, { attachment: await attach(content), ...request });
export const info = async (content: string | Uint8Array) => run(describeFile, { attachment: await attach(content) });

/** What the reader makes of a file, before any check or change of cell. */
export const parse = (text: string) =>
  readStructure('sample', Buffer.from(text), { python, signal: new AbortController().signal });

/** The message of the Rejection that the work ends in. */
export async function refusal(work: Promise<unknown>): Promise<string> {
  const outcome = await work.catch((error) => error);
  if (outcome instanceof Rejection) return outcome.message;
  throw outcome instanceof Error ? outcome : new Error('It was accepted.');
}
