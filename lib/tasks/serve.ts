import { create } from '@bufbuild/protobuf';
import { SpanKind } from '@opentelemetry/api';
import { announce } from '../bus/events.ts';
import { messageOf, Rejection, SolidoError } from '../errors.ts';
import { log } from '../telemetry/log.ts';
import { inSpan } from '../telemetry/tracing.ts';
import { type TaskEnvelope, type TaskOutcome, TaskOutcomeSchema } from '../wire/generated/solido/v1/task_pb.ts';
import { pack, recordedOutcome, recordOutcome, unpack } from './payload.ts';
import type { Handler, Service, ServiceResources } from './service.ts';
import { DEFAULT_RESOURCE_CLASS, nameOf } from './task.ts';

type Resources = Pick<ServiceResources, 'bus' | 'files'>;

/** Puts a service's handlers to work on the bus. */
export async function serve({ handlers }: Service, resources: Resources): Promise<void> {
  for (const handler of handlers) {
    const queue = { ...handler.task, resourceClass: handler.resourceClass ?? DEFAULT_RESOURCE_CLASS };
    await resources.bus.work(queue, handler.concurrency, (envelope, signal) =>
      settle(handler, envelope, signal, resources),
    );
  }
}

async function settle(
  handler: Handler,
  envelope: TaskEnvelope,
  signal: AbortSignal,
  resources: Resources,
): Promise<TaskOutcome | undefined> {
  const { key, studyId, label } = envelope;
  const task = nameOf(envelope);
  const span = {
    kind: SpanKind.CONSUMER,
    parent: envelope.traceContext,
    attributes: { 'solido.key': key, 'solido.study': studyId, 'solido.label': label },
  };
  try {
    return await inSpan(task, span, () => perform(handler, envelope, signal, resources));
  } catch (error) {
    if (signal.aborted) return undefined;
    const expected = error instanceof SolidoError;
    log[expected ? 'info' : 'error']({ task, key, studyId, err: error }, 'task failed');
    const value = expected ? error.message : `${task} failed: ${messageOf(error)}`;
    return create(TaskOutcomeSchema, {
      key,
      studyId,
      result: { case: error instanceof Rejection ? 'rejection' : 'failure', value },
    });
  }
}

async function perform(
  { task, run }: Handler,
  envelope: TaskEnvelope,
  signal: AbortSignal,
  { bus, files }: Resources,
): Promise<TaskOutcome> {
  const { key, tenant, studyId, label } = envelope;
  const recorded = task.version && (await recordedOutcome(key, files));
  if (recorded) return recorded;

  const started = performance.now();
  const progress = (message: string) => announce(bus, envelope, 'progress', message);
  const cleanUps: (() => Promise<void>)[] = [];
  const context = { key, tenant, signal, progress, afterwards: cleanUps.push.bind(cleanUps) };
  const output = await run(task.input.parse(await unpack(envelope.input, files)), context);
  const outcome = create(TaskOutcomeSchema, {
    key,
    studyId,
    result: { case: 'output', value: await pack(output, files) },
  });
  if (task.version && task.isRepeatable?.(output) !== false) await recordOutcome(outcome, files);
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  const milliseconds = Math.round(performance.now() - started);
  log[task.version ? 'info' : 'debug']({ task: nameOf(task), key, studyId, label, milliseconds }, 'task done');
  return outcome;
}
