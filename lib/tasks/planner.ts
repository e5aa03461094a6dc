import { z } from 'zod';
import { PwInput } from '../qe/pw-input.ts';
import { Choice } from '../study/findings.ts';
import { ResolvedMaterial } from '../study/material.ts';
import { Protocol } from '../study/method.ts';
import { Result } from '../study/result.ts';
import { Study, Understanding } from '../study/study.ts';
import { Attachment } from './geometry.ts';
import { Folder } from './report.ts';
import { defineTask } from './task.ts';

const service = 'planner';

export const Question = z.object({
  asked: z.union([z.string(), Study]),
  /** By the name that the words or the study give each file. */
  attachments: z.record(z.string(), Attachment),
  protocol: Protocol.optional(),
});
export type Question = z.infer<typeof Question>;

export const NamedMaterial = ResolvedMaterial.extend({
  name: z.string(),
  /** Whether the request set the lattice, which is then not relaxed away unasked. */
  latticeGiven: z.boolean(),
  /** Whether an earlier step built it, and none has relaxed it since. */
  freshlyBuilt: z.boolean().optional(),
  /** Whether an earlier step strained it, so that its cell stays fixed unless a step says otherwise. */
  strained: z.boolean().optional(),
});
export type NamedMaterial = z.infer<typeof NamedMaterial>;

/** A question that has been found answerable, with its materials found and its method pinned. */
export const Plan = z.object({
  study: Study,
  understood: z.array(Understanding),
  /** By the path that the study now names, which is their place in the study folder. */
  attachments: Folder,
  materials: z.array(NamedMaterial),
});
export type Plan = z.infer<typeof Plan>;

/** How one step would begin on one material. */
export const Preview = z.object({
  material: z.string(),
  step: z.string(),
  title: z.string(),
  method: z.string(),
  choices: z.array(Choice),
  firstInput: PwInput.optional(),
  coreSeconds: z.number(),
});
export type Preview = z.infer<typeof Preview>;

export const planStudy = defineTask({
  service,
  verb: 'plan',
  input: Question,
  output: z.object({ plan: Plan, previews: z.array(Preview) }),
});

export const StudyId = z.string().regex(/^[\w-]+$/);
const ById = z.object({ id: z.string() });

export const Outcome = z.object({ result: Result, folder: Folder });
export type Outcome = z.infer<typeof Outcome>;

export const StudySummary = z.object({
  id: StudyId,
  title: z.string(),
  status: z.enum(['queued', 'running', 'interrupted', 'cancelled', ...Result.shape.status.options]),
  createdAt: z.iso.datetime(),
  /** Where whoever submitted it wants the study folder. */
  destination: z.string().optional(),
});
export type StudySummary = z.infer<typeof StudySummary>;

/** The caller makes up the id, so that a second delivery makes no second study. */
export const submitStudy = defineTask({
  service,
  verb: 'submit',
  input: z.object({ id: StudyId, plan: Plan, destination: z.string().optional() }),
  output: StudySummary,
});

/** Runs a study from the top; what has been done before comes from the record. Null if it was cancelled. */
export const runStudy = defineTask({ service, verb: 'run', input: ById, output: Outcome.nullable() });

export const listStudies = defineTask({
  service,
  verb: 'list',
  input: z.object({ limit: z.int() }),
  output: z.array(StudySummary),
});

export const showStudy = defineTask({
  service,
  verb: 'show',
  input: ById,
  output: StudySummary.extend({ outcome: Outcome.optional() }),
});

export const cancelStudy = defineTask({ service, verb: 'cancel', input: ById, output: StudySummary });

/** Lets a study that was cancelled, or did not end verified, run again. */
export const reopenStudy = defineTask({ service, verb: 'reopen', input: ById, output: StudySummary });
