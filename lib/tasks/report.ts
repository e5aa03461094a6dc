import { z } from 'zod';
import { FileRef } from '../store/file-store.ts';
import { Findings, Plot } from '../study/findings.ts';
import { ResolvedMaterial } from '../study/material.ts';
import { Result } from '../study/result.ts';
import { Study, Understanding } from '../study/study.ts';
import { defineTask } from './task.ts';

const service = 'report';

export const drawPlot = defineTask({
  service,
  verb: 'plot',
  version: 1,
  input: Plot,
  output: z.object({ svg: FileRef, csv: FileRef }),
});

/** Every file of a study folder, by its path there. */
export const Folder = z.record(z.string(), FileRef);
export type Folder = z.infer<typeof Folder>;

export const StudyRecord = z.object({
  study: Study,
  understood: z.array(Understanding),
  /** The user's structure files, by the path that the study names. */
  attachments: Folder,
  materials: z.array(ResolvedMaterial.extend({ name: z.string() })),
  /** With each plot already drawn. */
  findings: z.array(
    Findings.extend({
      plots: z.array(Plot.pick({ name: true, caption: true }).extend({ svg: FileRef, csv: FileRef })),
    }),
  ),
  result: Result,
});
export type StudyRecord = z.infer<typeof StudyRecord>;

export const writeReport = defineTask({ service, verb: 'write', input: StudyRecord, output: Folder });
