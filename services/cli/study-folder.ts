import { existsSync } from 'node:fs';
import { access, constants, mkdir, readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { Rejection } from '#lib/errors.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { showStudy } from '#lib/tasks/planner.ts';
import type { Folder } from '#lib/tasks/report.ts';

const OWN_FILES = ['result.json', 'study.yaml', 'report.md', 'report.html'];

const idIn = async (folder: string): Promise<string | undefined> =>
  readFile(join(folder, 'result.json'), 'utf8')
    .then((text) => JSON.parse(text).id)
    .catch(() => undefined);

/** Refuses, before anything runs, a place where the study would overwrite something that is not a study's. */
export async function prepareDestination(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new Rejection(
      `The folder ${folder} cannot be written to (${(error as NodeJS.ErrnoException).code}). Choose another with --out.`,
    );
  }
  const inTheWay = (await readdir(folder)).find((name) => OWN_FILES.includes(name));
  if (inTheWay && !(await idIn(folder)))
    throw new Rejection(
      `${join(folder, inTheWay)} is in the way, and is not from an earlier study. Choose another folder with --out.`,
    );
}

/** Replaces the files of the study that was there before, which stays on record, and leaves all others alone. */
export async function writeStudyFolder(destination: string, folder: Folder, caller: Caller): Promise<void> {
  const earlierId = await idIn(destination);
  const earlier = earlierId
    ? await call(caller, showStudy, { id: String(earlierId) }).catch(() => undefined)
    : undefined;
  for (const path of Object.keys(earlier?.outcome?.folder ?? {})) {
    if (path in folder || !existsSync(join(destination, path))) continue;
    await rm(join(destination, path));
    // Removing a folder that still has files fails, as it should.
    for (let parent = dirname(path); parent !== '.'; parent = dirname(parent))
      await rmdir(join(destination, parent)).catch(() => {});
  }
  await pLimit(16).map(Object.entries(folder), ([path, ref]) => caller.files.copyTo(ref, join(destination, path)));
}
