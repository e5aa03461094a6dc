import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { projectRoot } from '#lib/config.ts';
import { type Defer, temporaryFolder } from './cleanup.ts';
import { until } from './waiting.ts';
import { watchedPw } from './watched-pw.ts';

export type Workplace = Awaited<ReturnType<typeof workplace>>;
export type Command = ReturnType<Workplace['start']>;

/** A user's folder with a cold cache, in which the real launcher is run. */
export async function workplace(defer: Defer, variables: Record<string, string> = {}) {
  const folder = temporaryFolder(defer);
  const data = join(folder, 'data');
  const pw = await watchedPw(join(folder, 'qe'));
  const env: Record<string, string> = {
    SOLIDO_OFFLINE: '1',
    SOLIDO_DATA: data,
    SOLIDO_QE_BIN: pw.bin,
    SOLIDO_LOG: '',
    OTEL_EXPORTER_OTLP_ENDPOINT: '',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: '',
    ...variables,
  };

  /** In a process group of its own, as a shell would. */
  function start(...args: string[]) {
    const child = spawn(join(projectRoot, 'scripts/solido'), args, {
      cwd: folder,
      env: { ...process.env, ...env },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const pid = child.pid as number;
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    const ended = once(child, 'close').then(([code]) => ({
      code,
      ...output,
      json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
    }));
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    defer(async () => {
      child.kill();
      const force = setTimeout(() => child.kill('SIGKILL'), 20_000);
      await ended.finally(() => clearTimeout(force));
    });

    const prints = (pattern: RegExp) =>
      until(`solido ${args[0]} to print ${pattern}`, () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (!match && !isRunning() && child.stderr.readableEnded) throw new Error(`It ended with: ${output.stderr}`);
        return match;
      });
    return {
      pid,
      output,
      ended,
      prints,
      studyId: async () => (await prints(/^Study (\S+)\n/m))[1],
      pressCtrlC: () => process.kill(-pid, 'SIGINT'),
      kill: (signal: NodeJS.Signals) => child.kill(signal),
    };
  }

  return {
    folder,
    data,
    env,
    pw,
    start,
    solido: (...args: string[]) => start(...args, '--json').ended,
    /** Text as it is, and anything else as YAML. Returns the name. */
    write(name: string, content: string | object): string {
      writeFileSync(join(folder, name), typeof content === 'string' ? content : stringify(content));
      return name;
    },
    read: (...path: string[]) => readFileSync(join(folder, ...path), 'utf8'),
    /** What a folder under SOLIDO_DATA holds. */
    entries: (name: string) => (existsSync(join(data, name)) ? readdirSync(join(data, name)) : []),
  };
}
