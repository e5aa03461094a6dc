import type { Cost } from '#lib/study/result.ts';
import type { StudyRecord } from '#lib/tasks/report.ts';
import { type Block, fileLink, joined, paragraph, section, strong, type Text } from '../document/document.ts';
import { type DrawnFindings, finalCifPath, stepFolder } from '../paths.ts';
import { counted, distinct, placeName } from './scope.ts';

function duration(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function cost({ wallSeconds, cpuSeconds, pwRuns, scfIterations, cacheHits }: Cost): Block[] {
  const runs =
    pwRuns > 0 ? `${counted(pwRuns, 'pw.x run')} and ${counted(scfIterations, 'SCF iteration')}` : 'no pw.x run';
  const reused =
    cacheHits > 0 ? ` ${counted(cacheHits, 'result')} came from earlier studies and cost nothing here.` : '';
  const spent = `The study took ${duration(wallSeconds)} of wall time and ${duration(cpuSeconds)} of CPU time, with ${runs}.`;
  return section('Cost', [paragraph(spent + reused)]);
}

function stepEvidence(record: StudyRecord, findings: DrawnFindings): Text[] {
  const paths = distinct([
    ...(findings.structure ? [finalCifPath(findings)] : []),
    ...Object.keys(findings.files),
    ...findings.answers.flatMap(({ evidence }) => evidence),
  ]);
  const home = `${stepFolder(findings)}/`;
  const links = paths.map((path) => fileLink(path, path.startsWith(home) ? path.slice(home.length) : path));
  return links.length > 0 ? [[strong(`${placeName(record, findings)}.`), ' ', ...joined(links, ', ')]] : [];
}

export function evidence(record: StudyRecord): Block[] {
  const attachments = Object.keys(record.attachments).map((path) => fileLink(path));
  const items: Text[] = [
    ...record.findings.flatMap((findings) => stepEvidence(record, findings)),
    ...(attachments.length > 0 ? [[strong('Attached.'), ' ', ...joined(attachments, ', ')]] : []),
  ];
  return section('Evidence', [
    paragraph(
      `This is Solido study ${record.result.id}. `,
      fileLink('result.json'),
      ' holds every answer and check in full, and ',
      fileLink('study.yaml'),
      ' runs it again.',
    ),
    ...(items.length > 0 ? [{ kind: 'list', items } as const] : []),
  ]);
}
