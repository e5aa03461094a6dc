import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Rejection } from '../../lib/errors.ts';
import { Study } from '../../lib/study/study.ts';
import { read, summary, table } from './reading.ts';

const corpus = table('read.tsv');
const runs = { seed: 2, numRuns: 400 };

function inserted(request: string, words: string, place: number): string {
  const parts = request.split(' ');
  return parts.toSpliced(place % (parts.length + 1), 0, words).join(' ');
}

// A word put inside a file's name would only make it another file's.
const wordings = fc.constantFrom(
  ...corpus.filter(([, attachments]) => !attachments.some((name) => name.includes(' '))),
);

test('an unknown word is refused wherever it stands', async () => {
  const unknown = fc.stringMatching(/^zq[a-z]{3,8}$/);
  await fc.assert(
    fc.property(wordings, unknown, fc.nat(), ([request, attachments], word, place) => {
      expect(() => read(inserted(request, word, place), attachments)).toThrow(Rejection);
    }),
    runs,
  );
});

test('a condition that cannot be met is refused wherever it stands', async () => {
  const condition = fc.constantFrom(
    'at 300 K',
    'nanowire',
    'antiferromagnetic',
    'from the ICSD',
    'at room temperature',
  );
  await fc.assert(
    fc.property(wordings, condition, fc.nat(), ([request, attachments], words, place) => {
      expect(() => read(inserted(request, words, place), attachments)).toThrow(Rejection);
    }),
    runs,
  );
});

test('line breaks and extra spaces change nothing', async () => {
  await fc.assert(
    fc.property(wordings, fc.constantFrom('\t', '  ', '\u00a0', '\r\n'), ([request, attachments, expected], gap) => {
      const spaced = request.replace(/(?<=[a-z]) (?=[a-z])/g, gap);
      expect(summary(read(`\ufeff ${spaced}\r\n`, attachments).study)).toBe(expected);
    }),
    runs,
  );
});

test('any text gives a valid study or a Rejection', async () => {
  const word = fc.constantFrom(...corpus.flatMap(([request]) => request.split(' ')));
  const spliced = fc
    .tuple(wordings, wordings, fc.nat(12), fc.nat(12))
    .map(([[a], [b], from, to]) => [...a.split(' ').slice(0, from), ...b.split(' ').slice(to)].join(' '));
  const salad = fc.array(word, { maxLength: 10 }).map((words) => words.join(' '));
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), salad, spliced);
  await fc.assert(
    fc.property(text, fc.subarray(['Cu.cif', 'POSCAR', '(a+b)*.cif']), (request, attachments) => {
      let study: Study;
      try {
        study = read(request, attachments).study;
      } catch (error) {
        if (error instanceof Rejection) return;
        throw error;
      }
      expect(Study.safeParse(study).error).toBeUndefined();
      expect(new Set(study.materials.flatMap(({ file }) => file ?? []))).toEqual(new Set(attachments));
    }),
    { ...runs, numRuns: 1000 },
  );
});
