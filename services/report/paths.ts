import type { StudyRecord } from '#lib/tasks/report.ts';

/** A step's findings, with its plots drawn. */
export type DrawnFindings = StudyRecord['findings'][number];

/** Where things are in the study folder. */
export const stepFolder = ({ material, step }: DrawnFindings): string => `${material}/${step}`;

export const finalCifPath = (findings: DrawnFindings): string => `${stepFolder(findings)}/final.cif`;

export const plotPath = (findings: DrawnFindings, name: string, kind: 'svg' | 'csv'): string =>
  `${stepFolder(findings)}/${name}.${kind}`;
