import { isSpanContextValid, trace } from '@opentelemetry/api';
import { destination, pino } from 'pino';

/** JSON lines on standard error. Silent unless SOLIDO_LOG names a level or the process is a server. */
export const log = pino(
  {
    level: process.env.SOLIDO_LOG || 'silent',
    mixin() {
      const span = trace.getActiveSpan()?.spanContext();
      return span && isSpanContextValid(span) ? { traceId: span.traceId } : {};
    },
  },
  destination({ fd: 2, sync: true }),
);
