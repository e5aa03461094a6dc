import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { FileStore } from '../../store/file-store.ts';
import { log } from '../../telemetry/log.ts';
import type { BatchJob } from '../executor.ts';
import { stageIn } from '../staging.ts';
import { OWN, ticketOf } from './batch-script.ts';
import type { Submission } from './queue.ts';

/** A folder is made whole under another name and removed under another, so it is there entirely or not at all. */
export interface JobFolder extends Submission {
  path: string;
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';
const erase = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 5 });
const ifAbsent =
  <T>(value: T) =>
  (error: unknown): T => {
    if (['ENOENT', 'ESTALE'].includes(codeOf(error))) return value;
    throw error;
  };

export const readOwn = (path: string, file: keyof typeof OWN): Promise<string> =>
  readFile(join(path, OWN[file]), 'utf8').catch(ifAbsent(''));

export async function findFolder(path: string): Promise<JobFolder | undefined> {
  const [name, time] = (await readOwn(path, 'name')).split(' ');
  return name ? { path, name, time: Number(time) } : undefined;
}

/** Returns nothing when another process was quicker. */
export async function makeFolder(
  path: string,
  inputs: BatchJob['inputs'],
  scriptFor: (name: string) => string,
  files: FileStore,
): Promise<JobFolder | undefined> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${path}.new-`);
  const name = `${basename(path)}-${randomBytes(4).toString('hex')}`;
  try {
    await stageIn(inputs, draft, files);
    await writeFile(join(draft, OWN.script), scriptFor(name));
    await writeFile(join(draft, ticketOf(name)), '');
    const time = Date.now();
    await writeFile(join(draft, OWN.name), `${name} ${time}`);
    await rename(draft, path);
    return { path, name, time };
  } catch (error) {
    await erase(draft);
    if (!['ENOTEMPTY', 'EEXIST'].includes(codeOf(error))) throw error;
    // A site's purge of old files can leave the shell of a folder.
    if (!(await findFolder(path))) await erase(path);
    return undefined;
  }
}

/** Another process that wanted the same calculation may have finished with it, or cancelled it. */
export const isStillThere = async ({ path, name }: JobFolder): Promise<boolean> =>
  (await findFolder(path))?.name === name;

/** Listing the folder makes NFS ask the server, where it would remember for a minute that a file was missing. */
export async function stageOf({ path }: JobFolder): Promise<{ hasStarted: boolean; hasFinished: boolean }> {
  const names = await readdir(path).catch(ifAbsent<string[]>([]));
  return { hasStarted: names.includes(OWN.started), hasFinished: names.includes(OWN.finished) };
}

/** Never rejects. */
export async function removeFolder(folder: JobFolder): Promise<void> {
  const discarded = join(dirname(folder.path), `${folder.name}.old`);
  try {
    if (!(await isStillThere(folder))) return;
    await rename(folder.path, discarded).catch(ifAbsent(undefined));
    await erase(discarded);
  } catch (err) {
    log.warn({ err, folder: folder.path }, "could not delete a job's folder");
  }
}

/** Each call passes on the lines that are new. It opens the file anew, since only that shows another node's writes. */
export function lineFollower({ path }: JobFolder, onLine: (line: string) => void): (isLast: boolean) => Promise<void> {
  let start = 0;
  return async (isLast) => {
    const fresh = await buffer(createReadStream(join(path, OWN.lines), { start })).catch(ifAbsent(Buffer.alloc(0)));
    const whole = isLast ? fresh : fresh.subarray(0, fresh.lastIndexOf('\n') + 1);
    start += whole.length;
    if (whole.length > 0) for (const line of whole.toString().replace(/\n$/, '').split('\n')) onLine(line);
  };
}
