import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Rejection } from '#lib/errors.ts';
import { call } from '#lib/tasks/call.ts';
import { convertFile, describeFile } from '#lib/tasks/geometry.ts';
import { withServices } from '../client.ts';
import { attach } from '../question.ts';
import type { Invocation, Reply } from '../runtime.ts';
import { table } from '../terminal.ts';
import { writeFiles } from '../write-files.ts';

export const info = (invocation: Invocation, path: string): Promise<Reply> =>
  withServices(invocation, 'structure info', async (caller) => {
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

export const convert = (invocation: Invocation, from: string, to: string): Promise<Reply> =>
  withServices(invocation, 'structure convert', async (caller) => {
    if (existsSync(to)) throw new Rejection(`${to} already exists. Remove it, or choose another name.`);
    const { ref, notes } = await call(caller, convertFile, {
      attachment: await attach(from, caller.files),
      name: basename(to),
    });
    await writeFiles(dirname(to), { [basename(to)]: ref }, caller.files);
    return { json: { file: to, notes }, text: [`Wrote ${to}`, ...notes].join('\n') };
  });
