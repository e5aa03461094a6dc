import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { z } from 'zod';
import { defined, Rejection } from '#lib/errors.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { convertFile, describeFile, describeFiles } from '#lib/tasks/geometry.ts';
import { withGeometry } from '../client.ts';
import { attach, readUserFile } from '../question.ts';
import { EXIT_CODES, type Invocation, type Reply } from '../runtime.ts';
import { table } from '../terminal.ts';
import { writeFiles } from '../write-files.ts';

/** Bounds the memory that a batch takes, and the time for which it holds a worker. */
const BATCH = { files: 250, characters: 8e6 };

type Outcome = { file: string } & z.infer<typeof describeFiles.output>[number];

async function describeAll(caller: Caller, paths: string[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let batch: { index: number; name: string; base64: string }[] = [];
  async function send(): Promise<void> {
    const replies = await call(caller, describeFiles, batch);
    for (const [i, { index }] of batch.entries())
      outcomes[index] = { file: defined(paths[index]), ...defined(replies[i]) };
    batch = [];
  }
  for (const [index, file] of paths.entries()) {
    try {
      batch.push({ index, name: basename(file), base64: readUserFile(file).toString('base64') });
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      outcomes[index] = { file, status: 'rejected', reason: error.message };
    }
    if (batch.length >= BATCH.files || batch.reduce((sum, { base64 }) => sum + base64.length, 0) > BATCH.characters)
      await send();
  }
  await send();
  return outcomes;
}

const infoOfMany = (invocation: Invocation, paths: string[]): Promise<Reply> =>
  withGeometry(invocation, 'structure info', async (caller) => {
    const outcomes = await describeAll(caller, paths);
    const rows = outcomes.flatMap((about) => {
      if ('status' in about) return [];
      const remarks = [about.ordered ? '' : 'disordered', about.declaredFormula && `declares ${about.declaredFormula}`];
      return [
        [
          about.file,
          about.formula,
          `${about.sites}`,
          about.volume.toFixed(3),
          `${about.spaceGroup}`,
          remarks.filter(Boolean).join(', '),
        ],
      ];
    });
    const faults = outcomes.filter((about) => 'status' in about);
    const heading = ['File', 'Formula', 'Sites', 'Volume, Å³', 'Space group', ''];
    return {
      json: outcomes,
      text: [table([heading, ...rows]), ...faults.map(({ reason }) => reason)].join('\n'),
      exitCode: faults[0] ? EXIT_CODES[rows.length > 0 ? 'unverified' : faults[0].status] : 0,
    };
  });

const infoOfOne = (invocation: Invocation, path: string): Promise<Reply> =>
  withGeometry(invocation, 'structure info', async (caller) => {
    const about = await call(caller, describeFile, { attachment: await attach(path, caller.files) });
    const rows = [
      ['Formula', about.formula],
      ...(about.declaredFormula ? [['Declared formula', about.declaredFormula]] : []),
      ['Sites', String(about.sites)],
      ['Volume', `${about.volume.toFixed(3)} Å³`],
      ['Space group', String(about.spaceGroup)],
      ['Ordered', about.ordered ? 'yes' : 'no'],
    ];
    return { json: about, text: table(rows) };
  });

export const info = (invocation: Invocation, paths: string[]): Promise<Reply> =>
  paths.length > 1 ? infoOfMany(invocation, paths) : infoOfOne(invocation, defined(paths[0]));

export const convert = (invocation: Invocation, from: string, to: string): Promise<Reply> =>
  withGeometry(invocation, 'structure convert', async (caller) => {
    if (existsSync(to)) throw new Rejection(`${to} already exists. Remove it, or choose another name.`);
    const { ref, notes } = await call(caller, convertFile, {
      attachment: await attach(from, caller.files),
      name: basename(to),
    });
    await writeFiles(dirname(to), { [basename(to)]: ref }, caller.files);
    return { json: { file: to, notes }, text: [`Wrote ${to}`, ...notes].join('\n') };
  });
