import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import type { FileStore } from '../store/file-store.ts';
import {
  type Payload,
  PayloadSchema,
  type TaskOutcome,
  TaskOutcomeSchema,
} from '../wire/generated/solido/v1/task_pb.ts';

/** Characters; even at three bytes each, well under the 1 MB that NATS allows a message. */
const LARGEST_INLINE = 128 * 1024;

export async function pack(value: unknown, files: FileStore): Promise<Payload> {
  const json = JSON.stringify(value);
  return create(PayloadSchema, {
    content:
      json.length > LARGEST_INLINE ? { case: 'fileRef', value: await files.put(json) } : { case: 'json', value: json },
  });
}

export async function unpack(payload: Payload | undefined, files: FileStore): Promise<unknown> {
  const content = payload?.content;
  if (!content?.case) return undefined;
  return JSON.parse(content.case === 'json' ? content.value : (await files.read(content.value)).toString());
}

const entryOf = (key: string) => `results/${key.slice(0, 2)}/${key}`;

export const recordOutcome = (outcome: TaskOutcome, files: FileStore): Promise<void> =>
  files.putEntry(entryOf(outcome.key), toBinary(TaskOutcomeSchema, outcome));

export async function recordedOutcome(key: string, files: FileStore): Promise<TaskOutcome | undefined> {
  const entry = await files.readEntry(entryOf(key));
  return entry && fromBinary(TaskOutcomeSchema, entry);
}
