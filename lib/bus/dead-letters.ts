import { fromBinary } from '@bufbuild/protobuf';
import { DiscardPolicy, type JetStreamManager, type JsMsg } from '@nats-io/jetstream';
import { headers, nanos } from '@nats-io/transport-node';
import { type TaskEnvelope, TaskEnvelopeSchema } from '../wire/generated/solido/v1/task_pb.ts';
import { subjects } from './nats-subjects.ts';

const DAY_MS = 24 * 3600 * 1000;
const REASON = 'Solido-Reason';

export const DEAD_LETTER_STREAM = {
  name: 'SOLIDO_DEAD_LETTERS',
  subjects: [subjects.deadLetter('>')],
  discard: DiscardPolicy.Old,
  max_msgs: 1000,
  max_age: nanos(30 * DAY_MS),
};

/** JetStream counts every delivery alike. This holds one empty message for each that was not the task's fault. */
export const EXCUSE_STREAM = {
  name: 'SOLIDO_EXCUSES',
  subjects: [subjects.excuse('>')],
  discard: DiscardPolicy.Old,
  max_msgs: 1_000_000,
  max_age: nanos(30 * DAY_MS),
};

export interface DeadLetter {
  time: string;
  subject: string;
  reason: string;
  /** Absent when the message is not a task. */
  task?: Pick<TaskEnvelope, 'tenant' | 'studyId' | 'label'>;
}

export const keyOf = (subject: string): string => subject.slice(subject.lastIndexOf('.') + 1);

/** The same for every delivery of a message, and another when its task is queued anew. */
export const nameOfMessage = ({ subject, seq }: JsMsg): string => `${keyOf(subject)}.${seq}`;

/** Undefined unless the bytes are the task that the subject names. */
export function readEnvelope(subject: string, data: Uint8Array): TaskEnvelope | undefined {
  try {
    const envelope = fromBinary(TaskEnvelopeSchema, data);
    return subjects.task(envelope) === subject ? envelope : undefined;
  } catch {
    return undefined;
  }
}

/** How many workers took the message and were never heard of again. */
export async function workersLost(manager: JetStreamManager, message: JsMsg): Promise<number> {
  const subject = subjects.excuse(nameOfMessage(message));
  const { state } = await manager.streams.info(EXCUSE_STREAM.name, { subjects_filter: subject });
  return message.info.deliveryCount - 1 - (state.subjects?.[subject] ?? 0);
}

export async function keepDeadLetter(manager: JetStreamManager, message: JsMsg, reason: string): Promise<void> {
  const notes = headers();
  notes.set(REASON, reason);
  await manager
    .jetstream()
    .publish(subjects.deadLetter(message.subject), message.data, { headers: notes, msgID: nameOfMessage(message) });
}

/** Newest first. */
export async function listDeadLetters(manager: JetStreamManager, limit: number): Promise<DeadLetter[]> {
  const { state } = await manager.streams.info(DEAD_LETTER_STREAM.name);
  const letters: DeadLetter[] = [];
  for (let seq = state.last_seq; seq >= Math.max(1, state.first_seq) && letters.length < limit; seq--) {
    const stored = await manager.streams.getMessage(DEAD_LETTER_STREAM.name, { seq });
    if (!stored) continue;
    const subject = stored.subject.slice(subjects.deadLetter('').length);
    const envelope = readEnvelope(subject, stored.data);
    const task = envelope && { tenant: envelope.tenant, studyId: envelope.studyId, label: envelope.label };
    letters.push({ time: stored.time.toISOString(), subject, reason: stored.header.get(REASON), task });
  }
  return letters;
}
