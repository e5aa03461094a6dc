import { withoutCitations } from '#lib/study/citations.ts';
import { formatAnswer } from '#lib/study/format.ts';
import type { StudyRecord } from '#lib/tasks/report.ts';
import { type Block, fileLink, heading, section, strong, type Text, table } from '../document/document.ts';
import { plotPath } from '../paths.ts';
import type { Bibliography } from './bibliography.ts';
import { counted, distinct, groupsOf, placeName } from './scope.ts';

const VERDICTS = {
  verified: { tone: 'good', word: 'Verified.' },
  unverified: { tone: 'doubtful', word: 'Not verified.' },
  failed: { tone: 'bad', word: 'Failed.' },
} as const;

/** The status, its reason, and each step that gave no answer. */
export function verdict(record: StudyRecord): Block {
  const { status, reason = '', checks } = record.result;
  const { tone, word } = VERDICTS[status];
  const passed = checks.filter((check) => check.passed).length;
  const tally = checks.length > 0 ? `${passed} of ${counted(checks.length, 'check')} passed.` : '';
  const failures = record.findings.flatMap((findings): Text[] =>
    findings.failure === undefined
      ? []
      : [
          [
            strong(`${placeName(record, findings)} gave no answer.`),
            reason.includes(findings.failure) ? '' : ` ${findings.failure}`,
          ],
        ],
  );
  const why = status === 'verified' ? `${tally} ${reason}` : reason || tally;
  return { kind: 'callout', tone, paragraphs: [[strong(word), ` ${why}`], ...failures] };
}

/** One table for each step of each material. An answer whose step failed a check says so, wherever it is pasted. */
export function answers(record: StudyRecord): Block[] {
  const { answers, checks } = record.result;
  const groups = groupsOf(answers, ({ material, step }) => [material, step]);
  return groups.flatMap((group) => {
    const [{ material, step }] = group;
    const failed = checks.filter((check) => !check.passed && check.material === material && check.step === step);
    const doubt = failed.length > 0 ? `Failed ${distinct(failed.map(({ name }) => name)).join(', ')}` : '';
    const rows = group.map((answer) => {
      const { label, value } = formatAnswer(answer);
      return [label, strong(value), answer.method, doubt];
    });
    return [
      ...(record.findings.length > 1 ? [heading(placeName(record, group[0]), 3)] : []),
      ...table(['Quantity', 'Value', 'Method', 'Checks'], rows),
    ];
  });
}

export function figures(record: StudyRecord, { cite }: Bibliography): Block[] {
  const plots = record.findings.flatMap((findings) => findings.plots.map((plot) => ({ findings, ...plot })));
  const blocks = plots.map(({ findings, name, caption }, index): Block => {
    const label = `Figure ${index + 1}${record.materials.length > 1 ? ` (${findings.material})` : ''}.`;
    const data = fileLink(plotPath(findings, name, 'csv'), `${name}.csv`);
    return {
      kind: 'figure',
      path: plotPath(findings, name, 'svg'),
      description: withoutCitations(caption),
      caption: [strong(label), ' ', ...cite(caption), ' Data: ', data, '.'],
    };
  });
  return section('Figures', blocks);
}
