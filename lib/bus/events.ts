import { create } from '@bufbuild/protobuf';
import { type StudyEvent, StudyEventSchema } from '../wire/generated/solido/v1/event_pb.ts';
import type { Bus } from './bus.ts';

export type EventKind = NonNullable<StudyEvent['what']['case']>;

export function announce(
  bus: Bus,
  { tenant, studyId, label }: Pick<StudyEvent, 'tenant' | 'studyId' | 'label'>,
  kind: EventKind,
  message: string,
): void {
  if (!studyId) return;
  const what = { case: kind, value: message };
  bus.publish(create(StudyEventSchema, { tenant, studyId, label, timeMs: BigInt(Date.now()), what }));
}
