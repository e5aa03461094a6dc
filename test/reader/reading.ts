import { readFileSync } from 'node:fs';
import type { Study } from '../../lib/study/study.ts';
import { libraryEntries } from '../../services/geometry/library/entries.ts';
import { readRequest } from '../../services/planner/reader/read.ts';
import { RECIPES } from '../../services/planner/recipes/registry.ts';

export const recipes = RECIPES;

export const read = (request: string, attachments: string[] = []) =>
  readRequest(request, { attachments, catalogue: libraryEntries(), recipes });

const settings = (values: object = {}) =>
  Object.entries(values)
    .sort()
    .map(([key, value]) => `${key}=${JSON.stringify(value).replaceAll('"', '')}`);

/** A study on one line: "materials | method | steps", where a step is id[materials]<from(options and method). */
export function summary({ materials, method, steps }: Study): string {
  const material = materials.map(({ name: _, formula, phase, file, lattice, ...origin }) =>
    [[formula, phase].filter(Boolean).join(':') + (file ? `@${file}` : ''), ...settings(lattice), ...settings(origin)]
      .join(' ')
      .trim(),
  );
  const step = steps.map((one) => {
    const own = [...settings(one.options), ...settings(one.method)].join(' ');
    const scope = one.materials ? `[${one.materials}]` : '';
    return `${one.id ?? one.recipe}${scope}${one.from ? `<${one.from}` : ''}${own && `(${own})`}`;
  });
  return [material.join(', '), settings(method).join(' '), step.join(', ')].filter(Boolean).join(' | ');
}

/** The rows of a table beside this file: a request, its attachments, and what is expected of it. */
export function table(name: string): [request: string, attachments: string[], expected: string][] {
  const [, ...lines] = readFileSync(`test/reader/${name}`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => {
    const [request = '', attachments, expected = ''] = line.split('\t');
    return [request, attachments ? attachments.split(',') : [], expected];
  });
}
