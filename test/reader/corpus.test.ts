import { describe, expect, test } from '@jest/globals';
import { Rejection } from '../../lib/errors.ts';
import { Study } from '../../lib/study/study.ts';
import { read, recipes, summary, table } from './reading.ts';

// The requests in both tables, and what is expected of them, are model-written and model-labelled.

describe('requests that are read', () => {
  test.each(table('read.tsv'))('%s', (request, attachments, expected) => {
    const { study } = read(request, attachments);
    expect(summary(Study.parse(study))).toBe(expected);
    expect(study.materials.flatMap(({ file }) => file ?? []).sort()).toEqual(attachments.toSorted());
    for (const [at, step] of study.steps.entries()) {
      const { options } = recipes.find(({ name }) => name === step.recipe)!;
      expect(options.safeParse(step.options ?? {}).error).toBeUndefined();
      if (step.from) expect(study.steps.slice(0, at).map(({ id }) => id)).toContain(step.from);
      expect(study.materials.map(({ name }) => name)).toEqual(expect.arrayContaining(step.materials ?? []));
    }
  });
});

describe('requests that are refused', () => {
  test.each(table('refused.tsv'))('%s', (request, attachments, message) => {
    expect(() => read(request, attachments)).toThrow(Rejection);
    expect(() => read(request, attachments)).toThrow(message);
  });
});
