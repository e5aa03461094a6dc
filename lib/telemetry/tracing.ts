import { context, propagation, type SpanOptions, SpanStatusCode, trace } from '@opentelemetry/api';
import { messageOf } from '../errors.ts';

/** Exports spans when the standard OTLP variables name a collector. Returns the function that flushes them. */
export async function startTracing(serviceName: string, env = process.env): Promise<() => Promise<void>> {
  if (!env.OTEL_EXPORTER_OTLP_ENDPOINT && !env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) return async () => {};
  const [sdk, { OTLPTraceExporter }, { resourceFromAttributes }, hooks, core] = await Promise.all([
    import('@opentelemetry/sdk-trace'),
    import('@opentelemetry/exporter-trace-otlp-http'),
    import('@opentelemetry/resources'),
    import('@opentelemetry/context-async-hooks'),
    import('@opentelemetry/core'),
  ]);
  const provider = new sdk.TracerProvider({
    resource: resourceFromAttributes({ 'service.name': serviceName }),
    spanProcessors: [new sdk.BatchSpanProcessor({ exporter: new OTLPTraceExporter() })],
  });
  context.setGlobalContextManager(new hooks.AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new core.W3CTraceContextPropagator());
  trace.setGlobalTracerProvider(provider);
  // A collector that is down must not change how a command ends.
  return () =>
    provider
      .shutdown()
      .catch(() => {})
      .finally(() => trace.disable());
}

/** The active span, in the form that travels with a task. */
export function traceContext(): Record<string, string> {
  const carrier = {};
  propagation.inject(context.active(), carrier);
  return carrier;
}

/** Runs the work in a span, under the one that `parent` carries or else the active one. */
export function inSpan<T>(
  name: string,
  { parent, ...options }: SpanOptions & { parent?: Record<string, string> },
  work: () => Promise<T>,
): Promise<T> {
  const within = propagation.extract(context.active(), parent ?? {});
  return trace.getTracer('solido').startActiveSpan(name, options, within, async (span) => {
    try {
      return await work();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: messageOf(error) });
      throw error;
    } finally {
      span.end();
    }
  });
}
