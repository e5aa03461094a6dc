import type { StudyRecord } from '#lib/tasks/report.ts';
import type { Block, Document } from '../document/document.ts';
import { answers, figures, verdict } from './answers.ts';
import { bibliography } from './bibliography.ts';
import { checks } from './checks.ts';
import { cost, evidence } from './evidence.ts';
import { methods, settings, structures, understanding } from './methods.ts';
import { counted, distinct, listed } from './scope.ts';

const MOST_NAMED = 4;

function titleOf({ findings, materials }: StudyRecord): string {
  const names = materials.map(({ name }) => name);
  const subject = names.length > MOST_NAMED ? counted(names.length, 'material') : listed(names);
  const topics = distinct(findings.map(({ title }) => title)).map((title, i) =>
    i === 0 ? title : title.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase()),
  );
  const topic = topics.length > 0 && topics.length <= MOST_NAMED ? listed(topics) : 'Study';
  return subject ? `${subject}: ${topic}` : topic;
}

/** The answer first, then what a referee would ask for. */
export function composeReport(record: StudyRecord): Document {
  const works = bibliography();
  const { request } = record.study;
  const question: Block[] = request ? [{ kind: 'callout', tone: 'question', paragraphs: [request] }] : [];
  return {
    title: titleOf(record),
    blocks: [
      ...question,
      verdict(record),
      ...answers(record),
      ...figures(record, works),
      ...methods(record, works),
      ...settings(record, works),
      ...structures(record, works),
      ...understanding(record),
      ...checks(record),
      ...cost(record.result.cost),
      ...evidence(record),
      ...works.references(),
    ],
  };
}
