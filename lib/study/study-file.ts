import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf, Rejection } from '../errors.ts';
import { MaterialRequest, Step, Study } from './study.ts';
import { validate } from './validate.ts';

export const LARGEST_STUDY_BYTES = 256 * 1024;

/** A list in which a bare string stands for an entry with that one key. */
const listOf = <T>(entry: z.ZodType<T>, key: string) =>
  z.array(z.preprocess((item) => (typeof item === 'string' ? { [key]: item } : item), entry));

const StudyFile = Study.extend({ materials: listOf(MaterialRequest, 'formula'), steps: listOf(Step, 'recipe') });

export function parseStudyFile(text: string, name: string): Study {
  let document: unknown;
  try {
    // Text pasted from a page has no-break spaces, which YAML takes for letters.
    document = parse(text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '), { logLevel: 'error' });
  } catch (error) {
    throw new Rejection(`${name} is not valid YAML: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}.`);
  }
  if (typeof document !== 'object' || document === null || Array.isArray(document)) {
    throw new Rejection(`${name} holds no study. A study has the keys "materials" and "steps".`);
  }
  return validate(Study, validate(StudyFile, document, name), name);
}
