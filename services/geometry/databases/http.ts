import { setTimeout as sleep } from 'node:timers/promises';
import ky, { isHTTPError, isTimeoutError } from 'ky';
import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { messageOf } from '#lib/errors.ts';
import { type Get, type Searcher, Unavailable } from './database.ts';

/** Well under the 25 a second at which the Materials Project starts to throttle. */
const PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 60_000;
const MOST_PAGES = 50;
const LARGEST_REPLY_BYTES = 64 * 2 ** 20;

const hosts = new Map<string, { turn: LimitFunction; notBefore: number }>();

const Complaint = z.union([
  z
    .object({ errors: z.array(z.object({ detail: z.string() })) })
    .transform(({ errors }) => errors.map(({ detail }) => detail).join(' ')),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);
const Pause = z.object({ meta: z.object({ request_delay: z.number() }) });

/** Gets JSON, one request at a time for each host, with retries that honour Retry-After. */
export function httpGet({ env, signal }: Searcher): Get {
  const timeout = 1000 * (Number(env.SOLIDO_DATABASE_TIMEOUT_SECONDS) || 30);
  return (url, headers) => {
    const host = hosts.get(url.host) ?? { turn: pLimit(1), notBefore: 0 };
    hosts.set(url.host, host);
    return host.turn(async () => {
      await sleep(Math.max(0, host.notBefore - Date.now()), undefined, { signal });
      try {
        const reply = await ky(url, {
          signal,
          timeout,
          maxResponseSize: LARGEST_REPLY_BYTES,
          totalTimeout: 4 * timeout + LONGEST_PAUSE_MS,
          headers: { 'user-agent': 'solido', ...headers },
          // A key must not follow a redirect to another host.
          redirect: headers ? 'error' : 'follow',
          retry: { limit: 3, retryOnTimeout: true, maxRetryAfter: LONGEST_PAUSE_MS },
        }).json();
        const asked = 1000 * (Pause.safeParse(reply).data?.meta.request_delay ?? 0);
        host.notBefore = Date.now() + Math.min(Math.max(asked, PAUSE_MS), LONGEST_PAUSE_MS);
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        throw new Unavailable(reasonFor(error, url));
      }
    });
  };
}

function reasonFor(error: unknown, { host }: URL): string {
  if (isTimeoutError(error)) return `${host} did not answer in time`;
  if (error instanceof SyntaxError) return `${host} did not answer in JSON`;
  if (!isHTTPError(error)) return `${host} could not be reached (${messageOf(error).replace(/:.*/s, '')})`;
  const complaint = Complaint.safeParse(error.data).data?.slice(0, 200);
  return `${host} answered ${error.response.status}${complaint ? ` (${complaint})` : ''}`;
}

/** A reply in the shape that its reader expects. */
export function shaped<T>(schema: z.ZodType<T>, reply: unknown): T {
  const { data, error } = schema.safeParse(reply);
  if (error)
    throw new Unavailable(`its reply has no valid "${z.core.toDotPath(error.issues[0]?.path ?? []) || 'data'}"`);
  return data;
}

/** Collects rows while there is a next page. Choosing among only some of them would be a silent guess. */
export async function allPages(
  first: URL,
  read: (url: URL) => Promise<{ rows: unknown[]; next: URL | undefined }>,
): Promise<unknown[]> {
  const all: unknown[] = [];
  let url: URL | undefined = first;
  for (let page = 1; url; page++) {
    if (page > MOST_PAGES)
      throw new Unavailable(`it has over ${MOST_PAGES} pages of matches, so name one entry by its id`);
    const { rows, next } = await read(url);
    all.push(...rows);
    url = rows.length > 0 ? next : undefined;
  }
  return all;
}

const Link = z.union([z.string(), z.object({ href: z.string() }).transform(({ href }) => href)]);
const LinkedPage = z.object({ data: z.array(z.unknown()), links: z.object({ next: Link.nullish() }).nullish() });

/** Follows `links.next`, which is the only sure sign of more: OQMD's `more_data_available` stays true on the last page. */
export const linkedPages = (first: URL, get: Get): Promise<unknown[]> =>
  allPages(first, async (url) => {
    const { data, links } = shaped(LinkedPage, await get(url));
    const next = links?.next ? URL.parse(links.next, url) : undefined;
    // Servers behind a proxy link to plain HTTP or to an inner name, so only the query is taken.
    return { rows: data, next: next ? new URL(next.search, url) : undefined };
  });

export function urlOf(base: string, path: string, parameters: Record<string, string | number> = {}): URL {
  const url = new URL(`${base.replace(/\/+$/, '')}/${path}`);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  return url;
}
