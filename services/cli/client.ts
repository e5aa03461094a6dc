import type { Caller } from '#lib/tasks/call.ts';
import { LOCAL_TENANT, type ServiceName } from '#lib/tasks/task.ts';
import { inSpan } from '#lib/telemetry/tracing.ts';
import type { Invocation } from './runtime.ts';

/** Lends a connection to the services, with everything done through it in one trace. */
export async function withServices<T>(
  { runtime, config, signal }: Invocation,
  command: string,
  work: (caller: Caller) => Promise<T>,
  needed?: readonly ServiceName[],
): Promise<T> {
  const { bus, files, close } = await runtime.connect(config, signal, needed);
  try {
    return await inSpan(`solido ${command}`, {}, () => work({ bus, files, signal, tenant: LOCAL_TENANT }));
  } finally {
    await close();
  }
}

/** For the commands on structures, which need no other service. */
export const withGeometry = <T>(invocation: Invocation, command: string, work: (caller: Caller) => Promise<T>) =>
  withServices(invocation, command, work, ['geometry']);
