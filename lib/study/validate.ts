import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { Rejection } from '../errors.ts';

/** "Did you mean ...?" when one of the choices is near, and otherwise the list of them. */
export function suggestion(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'None is expected there.';
  const lower = word.slice(0, 64).toLowerCase();
  const nearest = closest(lower, choices);
  const near = distance(lower, nearest.toLowerCase()) <= Math.max(1, nearest.length / 3);
  return near ? `Did you mean "${nearest}"?` : `The choices are ${choices.join(', ')}.`;
}

function complaint(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
    return `there is no key "${key}". ${suggestion(key, known)}`;
  }
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    return `"${issue.input}" is not allowed. ${suggestion(issue.input, issue.values.map(String))}`;
  }
  return issue.code === 'invalid_type' && issue.input === undefined ? 'this is missing.' : undefined;
}

/** Parses what a person wrote, or rejects it with one message that names the place. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const parsed = schema.safeParse(value, { error: complaint });
  if (parsed.success) return parsed.data;
  // A misspelt key also makes the right one look missing.
  const { issues } = parsed.error;
  const { path = [], message = '' } = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0] ?? {};
  const place = path.length > 0 ? `${where}, at ${z.core.toDotPath(path)}` : where;
  throw new Rejection(`In ${place}: ${message.replace(/(?<![.?])$/, '.')}`);
}
