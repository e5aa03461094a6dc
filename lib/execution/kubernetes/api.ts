import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';
import {
  ApiException,
  BatchV1Api,
  CoreV1Api,
  createConfiguration,
  KubeConfig,
  type Middleware,
  ServerConfiguration,
} from '@kubernetes/client-node';
import { z } from 'zod';
import { defined, messageOf } from '../../errors.ts';

export interface Api {
  batch: BatchV1Api;
  core: CoreV1Api;
  server: string;
  /** Of the pod that this process runs in, or of the kubeconfig's context. */
  ownNamespace: string;
  create<T>(path: string, object: T): Promise<T>;
  /** Follows a response that goes on, such as a watch or a log, and throws when it breaks off. */
  lines(path: string, query: Record<string, string>, signal: AbortSignal): AsyncIterable<string>;
}

export const jobsPath = (namespace: string): string => `/apis/batch/v1/namespaces/${namespace}/jobs`;
export const podsPath = (namespace: string): string => `/api/v1/namespaces/${namespace}/pods`;
export const selectorOf = (labels: Record<string, string>): string =>
  Object.entries(labels)
    .map((label) => label.join('='))
    .join(',');

/** A connection that a firewall has dropped looks like one with nothing to say. */
export const LONGEST_SILENCE_SECONDS = 90;

const timeLimit: Middleware = {
  async pre(request) {
    request.setSignal(AbortSignal.timeout(LONGEST_SILENCE_SECONDS * 1000));
    return request;
  },
  post: async (response) => response,
};

/** Returns nothing when there is no kubeconfig and this is no pod. */
export function connectApi(): Api | undefined {
  const config = new KubeConfig();
  config.loadFromDefault();
  // The client's last resort is whatever listens on localhost:8080.
  if (config.getCurrentContext() === 'loaded-context' || !config.getCurrentCluster()) return undefined;
  const { server } = defined(config.getCurrentCluster());

  async function send(path: string, query: Record<string, string>, given: RequestOptions, body?: string) {
    const options = { ...given };
    await config.applyToHTTPSOptions(options);
    const url = `${server.replace(/\/$/, '')}${path}?${new URLSearchParams(query)}`;
    const request = (server.startsWith('https:') ? httpsRequest : httpRequest)(url, options);
    request.on('error', () => {}).setTimeout(LONGEST_SILENCE_SECONDS * 1000, () => request.destroy());
    const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
    const { statusCode = 0 } = response;
    if (statusCode >= 300) throw new ApiException(statusCode, '', await text(response), {});
    return response;
  }

  const typed = createConfiguration({
    baseServer: new ServerConfiguration(server, {}),
    authMethods: { default: config },
    promiseMiddleware: [timeLimit],
  });
  return {
    batch: new BatchV1Api(typed),
    core: new CoreV1Api(typed),
    server,
    ownNamespace: config.getContextObject(config.getCurrentContext())?.namespace || 'default',
    // The client's typed calls leave out fields that they do not know, so a misspelt one would pass in silence.
    async create(path, object) {
      const options = { method: 'POST', headers: { 'content-type': 'application/json' } };
      return (await json(
        await send(path, { fieldValidation: 'Strict' }, options, JSON.stringify(object)),
      )) as typeof object;
    },
    // The client's own Log leaves a broken connection as an uncaught error, and its Watch takes no abort signal.
    async *lines(path, query, signal) {
      const response = await send(path, query, { signal });
      try {
        yield* createInterface(response).on('error', () => {});
      } finally {
        response.destroy();
      }
    },
  };
}

export const statusCodeOf = (error: unknown): number | undefined =>
  error instanceof ApiException ? error.code : undefined;

/** Whether the server has said no, rather than being out of reach or overloaded. */
export const isRefusal = (error: unknown): boolean => [400, 401, 403, 404, 413, 422].includes(statusCodeOf(error) ?? 0);

const Status = z.object({ message: z.string() });

/** The server's own words, where it has spoken. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof ApiException)) return messageOf((error as Error).cause ?? error);
  try {
    return Status.parse(JSON.parse(error.body)).message;
  } catch {
    return `HTTP ${error.code}`;
  }
}
