import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Rejection } from '#lib/errors.ts';
import { Result } from '#lib/study/result.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { showStudy } from '#lib/tasks/planner.ts';
import type { Folder } from '#lib/tasks/report.ts';
import { makeWritable, writeFiles } from './write-files.ts';

const OWN_FILES = ['result.json', 'study.yaml', 'report.md', 'report.html'];

const studyIn = (folder: string): Promise<string | undefined> =>
  readFile(join(folder, 'result.json'), 'utf8')
    .then((text) => Result.parse(JSON.parse(text)).id)
    .catch(() => undefined);

/** Refuses, before anything runs, a folder that cannot be written or is plainly in use for something else. */
export async function prepareDestination(folder: string): Promise<void> {
  await makeWritable(folder);
  const inTheWay = (await readdir(folder)).find((name) => OWN_FILES.includes(name));
  if (inTheWay && !(await studyIn(folder)))
    throw new Rejection(
      `${join(folder, inTheWay)} is in the way, and is not from an earlier study. Choose another folder with --out.`,
    );
}

/** Replaces the study that was there before, which stays on record. */
export async function writeStudyFolder(destination: string, folder: Folder, caller: Caller): Promise<void> {
  const id = await studyIn(destination);
  const earlier = id ? await call(caller, showStudy, { id }).catch(() => undefined) : undefined;
  await writeFiles(destination, folder, caller.files, earlier?.outcome?.folder);
}
