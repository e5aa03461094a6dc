import { hash } from 'node:crypto';
import { z } from 'zod';
import { type Database, type Query, type Searcher, Unavailable } from './database.ts';
import { httpGet } from './http.ts';

/** A search is asked again after this long. An entry is not, so that a study that names it gets the same structure. */
const SEARCH_LIFE_MS = 30 * 24 * 3600 * 1000;

const Reply = z.object({ retrieved: z.iso.datetime(), rows: z.array(z.unknown()) });
export type Reply = z.infer<typeof Reply>;

const entryName = ({ address }: Database, query: Query) =>
  `databases/${hash('sha256', JSON.stringify([address, 'id' in query ? query.id : Object.entries(query.composition).sort()]))}`;

const remember = (database: Database, query: Query, reply: Reply, { files }: Searcher): Promise<void> =>
  files.putEntry(entryName(database, query), Buffer.from(JSON.stringify(reply)));

/** Keeps the entry that a search chose under its id, unless a study may already rest on an earlier copy. */
export async function pin(database: Database, id: string, reply: Reply, searcher: Searcher): Promise<void> {
  if (!(await searcher.files.readEntry(entryName(database, { id })))) await remember(database, { id }, reply, searcher);
}

/** From the cache if it is fresh, or if the database cannot be asked. An empty reply is never kept. */
export async function replyTo(database: Database, query: Query, searcher: Searcher): Promise<Reply> {
  const stored = await searcher.files.readEntry(entryName(database, query));
  const cached = stored && Reply.parse(JSON.parse(stored.toString()));
  if (cached && ('id' in query || Date.now() - Date.parse(cached.retrieved) < SEARCH_LIFE_MS)) return cached;
  try {
    if (searcher.offline) throw new Unavailable('SOLIDO_OFFLINE is set');
    const reply = { retrieved: new Date().toISOString(), rows: await database.fetch(query, httpGet(searcher)) };
    // A reply that cannot be read is not kept either.
    if (reply.rows.map(database.entryOf).length > 0) await remember(database, query, reply, searcher);
    return reply;
  } catch (error) {
    if (cached && error instanceof Unavailable) return cached;
    throw error;
  }
}
