import type { StudyRecord } from '#lib/tasks/report.ts';
import { type Block, section, strong, type Text, table } from '../document/document.ts';
import { groupsOf, placeName, scopeOf } from './scope.ts';

type Check = StudyRecord['result']['checks'][number];

/** More passes of one name than this are shown by one example. */
const MOST_LISTED = 3;

function passRow(record: StudyRecord, passes: [Check, ...Check[]]): Text[] {
  const details = groupsOf(passes, ({ detail }) => detail).map((same, _, all) => {
    const scope = all.length > 1 ? scopeOf(record, same) : '';
    return scope ? `${same[0].detail} (${scope})` : same[0].detail;
  });
  const shown = details.length > MOST_LISTED ? [`For example: ${details[0]}`] : details;
  const total = record.result.checks.filter(({ name }) => name === passes[0].name).length;
  return [passes[0].name, `${passes.length} of ${total}`, shown.join(' · ')];
}

/** Every failure in full and first; passes condensed to one row for each name. */
export function checks(record: StudyRecord): Block[] {
  const { failed = [], passed = [] } = Object.groupBy(record.result.checks, (check) =>
    check.passed ? 'passed' : 'failed',
  );
  const failures = failed.map(
    (check): Text => [strong(`Failed: ${check.name}`), ` (${placeName(record, check)}). ${check.detail}`],
  );
  const rows = groupsOf(passed, ({ name }) => name).map((passes) => passRow(record, passes));
  return section('Checks', [
    ...(failures.length > 0 ? [{ kind: 'callout', tone: 'bad', paragraphs: failures } as const] : []),
    ...table(['Check', 'Passed', 'Finding'], rows),
  ]);
}
