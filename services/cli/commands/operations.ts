import { listDeadLetters } from '#lib/bus/dead-letters.ts';
import { openTaskStream } from '#lib/bus/nats-link.ts';
import { Rejection } from '#lib/errors.ts';
import { patiently } from '#lib/outage.ts';
import type { Invocation, Reply } from '../runtime.ts';
import { table } from '../terminal.ts';

export async function migrate({ runtime, config, signal }: Invocation, waitSeconds: number): Promise<Reply> {
  await patiently(() => runtime.migrate(config), AbortSignal.any([signal, AbortSignal.timeout(waitSeconds * 1000)]));
  const database = config.databaseUrl ? 'PostgreSQL' : 'SQLite';
  return { json: { database }, text: `The records in ${database} are up to date.` };
}

export async function deadLetters({ config }: Invocation, limit: number): Promise<Reply> {
  if (!config.natsUrl) throw new Rejection('Dead letters are kept on NATS. Set SOLIDO_NATS_URL to see them.');
  const { connection, manager } = await openTaskStream(config.natsUrl);
  const letters = await listDeadLetters(manager, limit).finally(() => connection.close());
  const rows = letters.map(({ time, subject, reason, task }) => [
    time,
    task?.studyId || '-',
    task?.label || subject,
    reason,
  ]);
  return { json: letters, text: rows.length > 0 ? table(rows) : 'There are no dead letters.' };
}
