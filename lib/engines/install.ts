import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Config, projectRoot } from '../config.ts';
import { Failure, Interruption } from '../errors.ts';

/** What `solido setup` installs. The other Python environments are installed only when a potential needs them. */
export const engineNames = ['qe', 'sssp', 'python', 'nats'] as const;
export type PythonEnvironment = `${'python' | 'mace' | 'uma'}${'' | '-cuda'}` | 'molecules' | 'icet';
export type EngineName = (typeof engineNames)[number] | PythonEnvironment;

export const provisionScript = join(projectRoot, 'scripts/provision');

const ERROR_MARK = 'error: ';
const INTERRUPTED = 130;
const installing = new Map<string, Promise<void>>();

/** Where the engine is, or will be. Programs are in `bin`, and the SSSP tables in `share/sssp`. */
export function enginePrefix(name: EngineName, config: Config): string {
  return join(config.home, 'engines', name);
}

/** Whether an install from today's spec ran to its end. scripts/setup/home.sh leaves the mark. */
export function isInstalled(name: EngineName, config: Config): boolean {
  const mark = join(enginePrefix(name, config), '.installed');
  const spec = join(projectRoot, 'infra/environments', `${name.replace(/-cuda$/, '')}.txt`);
  return existsSync(mark) && readFileSync(mark).equals(readFileSync(spec));
}

/** The engine's prefix. It is installed first if need be, with progress on standard error. */
export async function ensureEngine(name: EngineName, config: Config): Promise<string> {
  const prefix = enginePrefix(name, config);
  if (isInstalled(name, config)) return prefix;
  const install = installing.get(prefix) ?? provision(name, config).finally(() => installing.delete(prefix));
  installing.set(prefix, install);
  await install;
  return prefix;
}

async function provision(name: EngineName, config: Config): Promise<void> {
  const child = spawn(provisionScript, [name], {
    env: { ...process.env, SOLIDO_HOME: config.home },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let problem = `Could not install ${name}. Run "${provisionScript} ${name}" to see why.`;
  createInterface(child.stderr).on('line', (line) => {
    if (line.startsWith(ERROR_MARK)) problem = line.slice(ERROR_MARK.length);
    else process.stderr.write(`${line}\n`);
  });
  const stop = () => child.kill();
  process.on('exit', stop);
  const [status, signal] = await once(child, 'close').finally(() => process.off('exit', stop));
  if (signal || status === INTERRUPTED) {
    throw new Interruption(`The install of ${name} was stopped. The same command picks it up again.`);
  }
  if (status !== 0) throw new Failure(problem);
}
