import { type Command, Option } from 'commander';
import { z } from 'zod';
import { parseFraction } from '#lib/crystal/operations.ts';
import { Rejection } from '#lib/errors.ts';

type Field = z.core.JSONSchema.JSONSchema;

const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
const fieldsOf = (schema: z.ZodType) =>
  Object.entries(z.toJSONSchema(schema, { io: 'input' }).properties ?? {}) as [string, Field][];
const isKind = (field: Field, ...types: string[]) =>
  [field, ...(field.anyOf ?? [])].some(({ type }) => types.includes(String(type)));

/** Gives the command one flag for each of the schema's options. */
export function addFlags(command: Command, schema: z.ZodType): void {
  for (const [key, field] of fieldsOf(schema)) {
    const value = isKind(field, 'array') ? 'numbers...' : isKind(field, 'object') ? 'entries...' : 'value';
    const help = [
      field.description,
      field.enum && `one of ${field.enum.join(', ')}`,
      isKind(field, 'object') && 'as in O=O:7/8,vacancy:1/8',
      field.default !== undefined && `default: ${field.default}`,
    ];
    command.addOption(new Option(`${flagOf(key)} <${value}>`, help.filter(Boolean).join('; ')));
  }
}

/** What is not a number stays text, for the schema to name. */
const numberIn = (text: string) => (/^[+-]?[\d.]+(e[+-]?\d+)?(\/\d+)?$/i.test(text) ? parseFraction(text) : text);

/** "2 2 2", "2x2x2", "1-10", or a matrix as nine numbers, with brackets or without. */
function numbersIn(text: string, key: string): unknown[] {
  const parts = text.split(/[\s,;x×()[\]]+/).filter(Boolean);
  const digits = key === 'miller' && parts.length === 1 && parts[0]?.match(/^(-?\d)(-?\d)(-?\d)$/)?.slice(1);
  const numbers = (digits || parts).map(numberIn);
  return numbers.length === 9 ? [0, 3, 6].map((start) => numbers.slice(start, start + 3)) : numbers;
}

function uniquely(entries: [string, unknown][], flag: string): Record<string, unknown> {
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (twice) throw new Rejection(`${flag} names ${twice[0]} twice. Name it once.`);
  return Object.fromEntries(entries);
}

/** "Cu=Cu:0.5,Au:0.5" */
function entryIn(text: string, flag: string): [string, unknown] {
  const [, host, shares] = text.match(/^(\w+)=(\w+:[^,:=]+(?:,\w+:[^,:=]+)*)$/) ?? [];
  if (!host || !shares) throw new Rejection(`${flag} cannot be "${text}". Write each entry like Cu=Cu:0.5,Au:0.5.`);
  const pairs = shares.split(',').map((share) => share.split(':'));
  return [
    host,
    uniquely(
      pairs.map(([name = '', fraction = '']) => [name, numberIn(fraction)]),
      flag,
    ),
  ];
}

function valueIn(words: string[], key: string, field: Field): unknown {
  if (isKind(field, 'object'))
    return uniquely(
      words.map((word) => entryIn(word, flagOf(key))),
      flagOf(key),
    );
  const text = words.join(' ');
  if (isKind(field, 'array')) return numbersIn(text, key);
  return isKind(field, 'number', 'integer') ? numberIn(text) : text;
}

/** The options that the flags of `addFlags` spell. */
export function optionsFrom<Options>(flags: Record<string, unknown>, schema: z.ZodType<Options>): Options {
  const given = fieldsOf(schema).filter(([key]) => flags[key] !== undefined);
  const parsed = schema.safeParse(
    Object.fromEntries(given.map(([key, field]) => [key, valueIn([flags[key]].flat().map(String), key, field)])),
  );
  if (parsed.success) return parsed.data;
  const keys = fieldsOf(schema).map(([key]) => key);
  const problems = parsed.error.issues.map(({ path: [key], message }) => {
    if (key === undefined) return message.replace(/\w+/g, (word) => (keys.includes(word) ? flagOf(word) : word));
    return flags[String(key)] === undefined ? `${flagOf(String(key))} is needed` : `${flagOf(String(key))}: ${message}`;
  });
  throw new Rejection(`The flags are wrong: ${[...new Set(problems)].join('; ')}. --help describes them.`);
}
