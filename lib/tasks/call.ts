import { hash } from 'node:crypto';
import { create } from '@bufbuild/protobuf';
import { SpanKind } from '@opentelemetry/api';
import { stringify as canonicalJson } from 'safe-stable-stringify';
import type { Bus } from '../bus/bus.ts';
import { Failure, Rejection } from '../errors.ts';
import { classFor, type Execution } from '../execution/classes.ts';
import type { FileStore } from '../store/file-store.ts';
import { inSpan, traceContext } from '../telemetry/tracing.ts';
import { TaskEnvelopeSchema, type TaskOutcome } from '../wire/generated/solido/v1/task_pb.ts';
import { pack, recordedOutcome, unpack } from './payload.ts';
import { DEFAULT_RESOURCE_CLASS, nameOf, type Task } from './task.ts';

/** Who is asking, and through what. */
export interface Caller {
  bus: Bus;
  files: FileStore;
  tenant: string;
  signal: AbortSignal;
  studyId?: string;
  label?: string;
  /** The resource classes to choose from. Without them, everything goes to the default one. */
  execution?: Execution;
}

export interface Receipt<Output> {
  key: string;
  output: Output;
  /** The id of the study that the work was done for, which is another one's when it came from the cache. */
  paidBy: string;
}

export function keyOf<Input>(task: Task<Input, unknown>, input: Input, tenant: string): string {
  return hash('sha256', canonicalJson([tenant, nameOf(task), task.version, task.identity?.(input) ?? input]));
}

export async function call<Input, Output>(
  caller: Caller,
  task: Task<Input, Output>,
  input: NoInfer<Input>,
): Promise<Output> {
  return (await callWithReceipt(caller, task, input)).output;
}

/** Takes the task's result from the record, or else has a worker do it. */
export async function callWithReceipt<Input, Output>(
  caller: Caller,
  task: Task<Input, Output>,
  given: NoInfer<Input>,
): Promise<Receipt<Output>> {
  const { files, signal, tenant } = caller;
  // Parsing drops what the task does not read, which must not reach its key.
  const input = task.input.parse(given);
  const key = keyOf(task, input, tenant);
  while (true) {
    signal.throwIfAborted();
    const recorded = task.version ? await recordedOutcome(key, files) : undefined;
    const { result, studyId } = recorded ?? (await request(caller, task, key, input));
    if (result.case === 'rejection') throw new Rejection(result.value);
    if (result.case === 'failure') throw new Failure(result.value);
    if (result.case === 'output')
      return { key, output: task.output.parse(await unpack(result.value, files)), paidBy: studyId };
    // Somebody else cancelled the work that we had joined.
  }
}

function request(caller: Caller, task: Task, key: string, input: unknown): Promise<TaskOutcome> {
  const { bus, files, signal, tenant, studyId, label, execution } = caller;
  const demand = task.demand?.(input);
  const resourceClass =
    demand && execution ? classFor(execution, demand.work, demand.coreSeconds).name : DEFAULT_RESOURCE_CLASS;
  return inSpan(`send ${nameOf(task)}`, { kind: SpanKind.PRODUCER }, async () => {
    const envelope = create(TaskEnvelopeSchema, {
      key,
      tenant,
      studyId,
      label,
      service: task.service,
      verb: task.verb,
      resourceClass,
      input: await pack(input, files),
      traceContext: traceContext(),
    });
    return bus.request(envelope, signal);
  });
}
