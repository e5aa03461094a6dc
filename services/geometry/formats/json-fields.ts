import { z } from 'zod';
import { Rejection } from '#lib/errors.ts';

/** The fields of a document, or a Rejection that names the first one at fault. */
export function fieldsOf<T>(schema: z.ZodType<T>, document: unknown): T {
  const { data, error } = schema.safeParse(document);
  if (!error) return data;
  const [issue] = error.issues;
  const field = z.core.toDotPath(issue?.path ?? []) || 'at the top';
  throw new Rejection(`The field ${field} is missing or wrong (${issue?.message}). Export the structure with it.`);
}
