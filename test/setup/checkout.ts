import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { projectRoot } from '../../lib/config.ts';

/** A copy of parts of the project with a SOLIDO_HOME of its own, both under a path with a space. */
export function scratchCheckout(...parts: string[]) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'solido setup ')));
  const root = join(folder, 'checkout');
  const home = join(folder, 'home');
  for (const part of parts) cpSync(join(projectRoot, part), join(root, part), { recursive: true });

  function write(path: string, text: string) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }

  /** Starts the program in a process group of its own, as a terminal does. */
  function start(program: string, args: string[], variables = {}, cwd = root) {
    const env = { ...process.env, SOLIDO_HOME: home, ...variables };
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const seen = { stdout: '', stderr: '' };
    child.stdout.on('data', (chunk) => (seen.stdout += chunk));
    child.stderr.on('data', (chunk) => (seen.stderr += chunk));
    return { pid: child.pid!, seen, ended: once(child, 'close').then(([status]) => ({ status, ...seen })) };
  }

  const run = (...args: Parameters<typeof start>) => start(...args).ended;
  return { folder, root, home, write, start, run, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

export async function until(condition: () => boolean) {
  const deadline = Date.now() + 240_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Never happened: ${condition}`);
    await setTimeout(20);
  }
}
