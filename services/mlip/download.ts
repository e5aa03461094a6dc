import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure, messageOf, Rejection } from '#lib/errors.ts';
import type { Download } from './entry.ts';

const underWay = new Map<string, Promise<void>>();

/** Those who want the same file wait for one download. */
export function downloadWeights(
  title: string,
  source: Download,
  path: string,
  offline: boolean,
  signal?: AbortSignal,
): Promise<void> {
  const download =
    underWay.get(path) ?? fetchTo(title, source, path, offline, signal).finally(() => underWay.delete(path));
  underWay.set(path, download);
  return download;
}

async function fetchTo(
  title: string,
  { url, token, access }: Download,
  path: string,
  offline: boolean,
  signal?: AbortSignal,
) {
  const byHand = `save ${url} as ${path}`;
  if (offline) {
    throw new Rejection(
      `The weights of ${title} are not on this machine, and SOLIDO_OFFLINE forbids a download. Unset it, or ${byHand}. ${access ?? ''}`.trim(),
    );
  }
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    const response = await fetch(url, { signal, headers: token ? { authorization: `Bearer ${token}` } : {} });
    const isPage = response.headers.get('content-type')?.startsWith('text/html');
    if (!response.ok || !response.body || isPage) {
      await response.body?.cancel();
      if (access && [401, 403].includes(response.status))
        throw new Rejection(`The weights of ${title} were refused (HTTP ${response.status}). ${access} Or ${byHand}.`);
      throw new Error(response.ok ? 'the server sent a web page' : `HTTP ${response.status}`);
    }
    process.stderr.write(`Downloading the weights of ${title}\n`);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(response.body, createWriteStream(partial, { flush: true }));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    signal?.throwIfAborted();
    if (error instanceof Rejection) throw error;
    // An invalid token is quoted in the message that refuses it as a header.
    const cause = messageOf((error as Error).cause ?? error).replaceAll(token?.trim() || '\0', 'HF_TOKEN');
    throw new Failure(`The weights of ${title} could not be downloaded: ${cause}. Try again, or ${byHand}.`);
  }
}
