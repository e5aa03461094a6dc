import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Config } from '../config.ts';
import { ensureEngine, type PythonEnvironment } from '../engines/install.ts';
import { Failure, Rejection } from '../errors.ts';

const Reply = z.union([
  z.object({ rejection: z.string() }),
  z.object({ failure: z.string() }),
  z.object({ value: z.unknown() }),
]);

/** The worker's side, for those who run a script elsewhere. */
export const BRIDGE = join(import.meta.dirname, 'bridge.py');

export function readReply<T>(line: string, result: z.ZodType<T>): T {
  const reply = Reply.parse(JSON.parse(line));
  if ('rejection' in reply) throw new Rejection(reply.rejection);
  if ('failure' in reply) throw new Failure(reply.failure);
  return result.parse(reply.value);
}

type Call = <T>(name: string, argument: unknown, result: z.ZodType<T>) => Promise<T>;

interface Worker {
  process: ChildProcessWithoutNullStreams;
  replies: AsyncIterator<string>;
  lastWords: string;
  isGone?: boolean;
}

export interface PythonWorkers {
  /** Calls one of the functions that the script passed to `bridge.serve`. Aborting ends the worker that has the call. */
  call<T>(name: string, argument: unknown, result: z.ZodType<T>, signal: AbortSignal): Promise<T>;
  /** The same for several calls, one after another, that need the same worker. */
  borrow<T>(signal: AbortSignal, use: (call: Call) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/**
 * Up to `size` single-threaded workers for one script, started on need and kept warm.
 * Where starting is slow, `patienceMs` is how long a call waits for a busy worker before it gets a new one.
 */
export function pythonWorkers(
  script: string,
  config: Config,
  size = 1,
  patienceMs = 0,
  environment: PythonEnvironment = 'python',
): PythonWorkers {
  const turn = pLimit(1);
  const idle: Worker[] = [];

  async function start(): Promise<Worker> {
    const prefix = await ensureEngine(environment, config);
    const child = spawn(join(prefix, 'bin/python'), ['-s', script], {
      // Its own process group keeps Ctrl-C from it. It ends by itself when our end of its input closes.
      detached: true,
      env: {
        ...process.env,
        PYTHONHOME: '',
        PYTHONUTF8: '1',
        PYTHONPATH: import.meta.dirname,
        OMP_NUM_THREADS: '1',
        OPENBLAS_NUM_THREADS: '1',
        // Importing fairchem makes this folder.
        FAIRCHEM_CACHE_DIR: config.home,
      },
    });
    await once(child, 'spawn');
    const worker = { process: child, replies: createInterface(child.stdout)[Symbol.asyncIterator](), lastWords: '' };
    child.stderr.on('data', (chunk) => {
      worker.lastWords = (worker.lastWords + chunk).slice(-1000);
    });
    // A worker that has died is reported when its reply does not come.
    child.stdin.on('error', () => {});
    return worker;
  }

  async function exchange(worker: Worker, request: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const stop = () => {
      worker.isGone = true;
      worker.process.kill('SIGKILL');
    };
    signal.addEventListener('abort', stop);
    worker.process.stdin.write(`${request}\n`);
    const reply = await worker.replies.next();
    signal.removeEventListener('abort', stop);
    if (!reply.done) return reply.value;
    worker.isGone = true;
    signal.throwIfAborted();
    throw new Failure(
      `A Python engine stopped without an answer. "solido doctor" checks it. ${worker.lastWords}`.trim(),
    );
  }

  function borrow<T>(signal: AbortSignal, use: (call: Call) => Promise<T>): Promise<T> {
    const impatience = setTimeout(() => {
      turn.concurrency = Math.min(size, turn.concurrency + 1);
    }, patienceMs);
    return turn(async () => {
      clearTimeout(impatience);
      signal.throwIfAborted();
      const worker = idle.pop() ?? (await start());
      const call: Call = async (name, argument, result) =>
        readReply(await exchange(worker, JSON.stringify({ name, argument }), signal), result);
      return use(call).finally(() => worker.isGone || idle.push(worker));
    });
  }

  return {
    borrow,
    call: (name, argument, result, signal) => borrow(signal, (call) => call(name, argument, result)),
    async close() {
      for (const worker of idle.splice(0)) worker.process.kill('SIGKILL');
    },
  };
}
