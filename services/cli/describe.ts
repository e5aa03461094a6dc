import { withoutCitations } from '#lib/study/citations.ts';
import { formatAnswer } from '#lib/study/format.ts';
import type { Result } from '#lib/study/result.ts';
import type { Plan, Preview } from '#lib/tasks/planner.ts';
import { table } from './terminal.ts';

export function duration(seconds: number): string {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${(seconds / 60).toFixed(0)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

export function describeUnderstanding({ understood, materials, study }: Plan, previews: Preview[]): string {
  const phrases = table(
    understood.map(({ phrase, meaning }) => [`"${phrase}"`, meaning]),
    '  ',
  );
  const structures = materials.map(
    ({ name, phase, structure, symmetry }) =>
      `  ${name}: ${[phase, symmetry.symbol].filter(Boolean).join(', ')}, ${count(structure.sites.length, 'atom')} in the cell`,
  );
  const steps = previews.map(({ material, title, method }) => `  ${material}: ${title.toLowerCase()} with ${method}`);
  return [
    ...(understood.length > 0 ? ['Understood', phrases] : []),
    `Plan (${study.method?.protocol} protocol)`,
    ...structures,
    ...steps,
  ].join('\n');
}

export function describeChoices({ material, title, choices }: Preview): string {
  const lines = choices.map(
    ({ setting, value, reason }) => `  ${setting}: ${value}\n      ${withoutCitations(reason)}`,
  );
  return [`${material}: ${title}`, ...lines].join('\n');
}

export function describeResult({ status, answers, checks, cost, id }: Result): string {
  const groups = Map.groupBy(answers, ({ material, step, method }) => `${material}, ${step}, ${method}`);
  const found = [...groups].map(
    ([heading, group]) =>
      `${heading}\n${table(
        group.map(formatAnswer).map(({ label, value }) => [label, value]),
        '  ',
      )}`,
  );
  const failed = checks.filter(({ passed }) => !passed);
  const verdict =
    status === 'verified'
      ? `Verified: ${checks.length > 0 ? `${count(checks.length, 'check')} passed` : 'there was nothing to check'}.`
      : `${status === 'failed' ? 'Failed' : 'Not verified'}:`;
  const faults = failed.map(({ material, step, name, detail }) => `  ${material}, ${step}, ${name}: ${detail}`);
  const cached = cost.cacheHits > 0 ? `, ${cost.cacheHits} from the cache` : '';
  return [
    ...found,
    [
      verdict,
      ...faults,
      `Study ${id}: ${duration(cost.wallSeconds)}, ${count(cost.pwRuns, 'pw.x run')}${cached}.`,
    ].join('\n'),
  ].join('\n\n');
}
