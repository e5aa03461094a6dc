import { setTimeout as sleep } from 'node:timers/promises';
import type { KubernetesListObject, KubernetesObject } from '@kubernetes/client-node';
import { log } from '../../telemetry/log.ts';
import { type Api, isRefusal, LONGEST_SILENCE_SECONDS, reasonOf, statusCodeOf } from './api.ts';

const GONE = 410;
const RETRY_MS = { first: 200, longest: 10_000 };

export interface Mirrored<T extends KubernetesObject> {
  path: string;
  labelSelector: string;
  list(): Promise<KubernetesListObject<T>>;
  /** Everything there is, in place of what was known. */
  onList(objects: T[]): void;
  onChange(object: T, deleted: boolean): void;
  /** The server will not show these objects to us. It is asked again all the same. */
  onRefusal(reason: string): void;
}

/** Lists once and then watches. A watch that breaks goes on where it was, or lists anew if that is too long ago. */
export async function mirror<T extends KubernetesObject>(api: Api, kind: Mirrored<T>, signal: AbortSignal) {
  const { path, labelSelector } = kind;
  let version: string | undefined;
  let delay = RETRY_MS.first;

  async function watch(resourceVersion: string): Promise<void> {
    const timeoutSeconds = String(LONGEST_SILENCE_SECONDS - 10);
    const query = { watch: 'true', allowWatchBookmarks: 'true', labelSelector, resourceVersion, timeoutSeconds };
    for await (const line of api.lines(path, query, signal)) {
      const { type, object } = JSON.parse(line) as { type: string; object: T & { code?: number } };
      if (type === 'ERROR') return forget(object.code);
      version = object.metadata?.resourceVersion;
      delay = RETRY_MS.first;
      if (type !== 'BOOKMARK') kind.onChange(object, type === 'DELETED');
    }
  }

  function forget(code: number | undefined): void {
    log.info({ path, code }, 'the watch has expired; listing anew');
    version = undefined;
  }

  while (!signal.aborted) {
    try {
      if (version === undefined) {
        const { items, metadata } = await kind.list();
        kind.onList(items);
        version = metadata?.resourceVersion ?? '';
      }
      await watch(version);
    } catch (error) {
      if (signal.aborted) return;
      if (statusCodeOf(error) === GONE) forget(GONE);
      else log.warn({ path, reason: reasonOf(error) }, 'the watch broke; trying again');
      if (isRefusal(error)) {
        version = undefined;
        kind.onRefusal(reasonOf(error));
      }
    }
    await sleep(delay, undefined, { signal }).catch(() => {});
    delay = Math.min(2 * delay, RETRY_MS.longest);
  }
}
