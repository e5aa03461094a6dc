import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { Config } from '../config.ts';
import { Failure, messageOf, Rejection } from '../errors.ts';
import { suggestion, validate } from '../study/validate.ts';
import { DEFAULT_RESOURCE_CLASS } from '../tasks/task.ts';
import { Work } from './class-basics.ts';
import { KubernetesClass } from './kubernetes/schema.ts';
import { LocalClass } from './local/schema.ts';
import { SlurmClass } from './slurm/schema.ts';

const ClassSettings = z.discriminatedUnion('executor', [LocalClass, KubernetesClass, SlurmClass]);
export type ResourceClass = z.infer<typeof ClassSettings> & { name: string };

const ExecutionFile = z.strictObject({
  /** Of every pw.x that the classes run. By default, that of the runner's own. */
  qeVersion: z.string('write the version in quotes, as in "7.5".').optional(),
  classes: z.record(z.string(), ClassSettings),
});

export interface Execution {
  qeVersion: string | undefined;
  /** From the one that takes the least to the one that takes the most. */
  classes: ResourceClass[];
}

/** It has to serve as a NATS subject token and as a Kubernetes label. */
const CLASS_NAME = /^[a-z]([a-z0-9-]{0,30}[a-z0-9])?$/;

const ceilingOf = ({ upToCoreSeconds }: ResourceClass) => upToCoreSeconds ?? Number.MAX_VALUE;

export function parseExecution(document: unknown, where: string): Execution {
  const file = validate(ExecutionFile, document, where);
  const classes: ResourceClass[] = Object.entries(file.classes).map(([name, settings]) => ({ ...settings, name }));
  for (const [index, one] of classes.entries()) {
    if (!CLASS_NAME.test(one.name))
      throw new Rejection(
        `In ${where}: "${one.name}" cannot name a class. Use up to 32 small letters, digits and hyphens, beginning with a letter.`,
      );
    const rival = classes
      .slice(0, index)
      .find((other) => ceilingOf(other) === ceilingOf(one) && other.takes.some((work) => one.takes.includes(work)));
    if (rival)
      throw new Rejection(
        `In ${where}: the classes ${rival.name} and ${one.name} take the same calculations. Give them different upToCoreSeconds.`,
      );
  }

  const untaken = Work.options.filter((work) => !classes.some(({ takes }) => takes.includes(work)));
  if (untaken.length > 0) classes.push({ name: DEFAULT_RESOURCE_CLASS, executor: 'local', takes: untaken });
  return { qeVersion: file.qeVersion, classes: classes.sort((one, other) => ceilingOf(one) - ceilingOf(other)) };
}

/** Without a file, the workers do everything themselves. */
export async function loadExecution({ executionFile }: Pick<Config, 'executionFile'>): Promise<Execution> {
  if (!executionFile) return parseExecution({ classes: {} }, 'the default classes');
  const { parse } = await import('yaml');
  let document: unknown;
  try {
    document = parse(readFileSync(executionFile, 'utf8'), { logLevel: 'error' });
  } catch (error) {
    const reason = messageOf(error).split('\n')[0]?.replace(/:$/, '');
    throw new Rejection(`SOLIDO_EXECUTION names ${executionFile}, which cannot be read as YAML: ${reason}.`);
  }
  return parseExecution(document ?? {}, executionFile);
}

/** The smallest class that takes the calculation. */
export function classFor({ classes }: Execution, work: Work, coreSeconds: number): ResourceClass {
  const found = classes.find((one) => one.takes.includes(work) && coreSeconds <= ceilingOf(one));
  if (found) return found;
  throw new Failure(
    `A calculation is estimated at ${Math.ceil(coreSeconds)} core-seconds, more than any resource class takes. ` +
      'Raise upToCoreSeconds in the execution file, or leave it out of the largest class.',
  );
}

/** The classes whose queues this process takes that work from. */
export function classesServed({ classes }: Execution, work: Work, config: Pick<Config, 'classes'>): ResourceClass[] {
  const names = [...new Set(classes.map(({ name }) => name))];
  const unknown = config.classes?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Rejection(`SOLIDO_CLASSES names "${unknown}", which is no resource class. ${suggestion(unknown, names)}`);
  return classes.filter(({ name, takes }) => takes.includes(work) && (config.classes?.includes(name) ?? true));
}

/** A local task keeps a core busy, while a batch task only waits. */
export const concurrencyOf = (resourceClass: ResourceClass, config: Pick<Config, 'cores'>): number =>
  resourceClass.executor === 'local' ? config.cores : resourceClass.concurrency;
