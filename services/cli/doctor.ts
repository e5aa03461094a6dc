import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rm, statfs } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Config, projectRoot } from '#lib/config.ts';
import { type EngineName, enginePrefix, isInstalled, provisionScript } from '#lib/engines/install.ts';
import { messageOf } from '#lib/errors.ts';
import { ONE_NODE_MPI, ONE_RANK_MPI } from '#lib/execution/open-mpi.ts';

export interface Finding {
  name: string;
  ok: boolean;
  /** Whether a study needs it. */
  required: boolean;
  detail: string;
  remedy?: string;
}

const SSSP_ELEMENTS = 85;
const GB_FOR_ENGINES = 6;
const GB_FOR_DATA = 2;

/** A trial returns what it saw, or throws what is wrong. */
type Trial = () => Promise<string>;

async function attempt(name: string, trial: Trial, remedy: string, required = true): Promise<Finding> {
  try {
    return { name, ok: true, required, detail: await trial() };
  } catch (error) {
    return { name, ok: false, required, detail: messageOf(error), remedy };
  }
}

/** Runs a program without input, in a folder of its own because pw.x leaves files, and finds `expected` in its output. */
async function outputOf(program: string, args: string[], expected: RegExp, variables = {}): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), 'solido-doctor-'));
  const env = { ...ONE_NODE_MPI, ...ONE_RANK_MPI, ...process.env, ...variables };
  return new Promise<string>((resolve, reject) => {
    execFile(program, args, { cwd, env, timeout: 120_000 }, (error, stdout, stderr) => {
      const found = expected.exec(stdout)?.[0];
      if (found) return resolve(found);
      if (error?.code === 'ENOENT') return reject(new Error(`${program} was not found`));
      const lastWords = stderr.split('\n').findLast((line) => /\w/.test(line));
      const ending = error ? `it ended with ${error.signal ?? error.code}` : 'its output is not what was expected';
      reject(new Error(`${program} does not work: ${lastWords?.trim() ?? ending}`));
    }).stdin?.end();
  }).finally(() => rm(cwd, { recursive: true, force: true }));
}

async function tryPw(bin: string): Promise<string> {
  return `${await outputOf(join(bin, 'pw.x'), [], /PWSCF v\.\S+/)} in ${bin}`;
}

async function tryMpirun(bin: string): Promise<string> {
  const mpirun = existsSync(join(bin, 'mpirun')) ? join(bin, 'mpirun') : 'mpirun';
  await outputOf(mpirun, ['-np', '2', join(bin, 'pw.x')], /running on\s+2 processor|MPI processes:\s+2\b/, {
    ...ONE_NODE_MPI,
    OMP_NUM_THREADS: '1',
  });
  return `${mpirun} starts pw.x on 2 ranks`;
}

async function trySssp(prefix: string): Promise<string> {
  for (const table of ['efficiency', 'precision']) {
    const folder = join(prefix, 'share/sssp', table);
    const count = (await readdir(folder)).filter((file) => /\.upf$/i.test(file)).length;
    if (count < SSSP_ELEMENTS) throw new Error(`${folder} has ${count} of ${SSSP_ELEMENTS} pseudopotentials`);
  }
  return `efficiency and precision, ${SSSP_ELEMENTS} elements each`;
}

function tryPython(prefix: string): Promise<string> {
  return outputOf(
    join(prefix, 'bin/python'),
    ['-I', join(projectRoot, 'lib/engines/probe.py')],
    /.*SevenNet weights$/m,
  );
}

function tryNats(prefix: string): Promise<string> {
  return outputOf(join(prefix, 'bin/nats-server'), ['--version'], /v\d+\.\d+\S*/);
}

async function tryFolder(folder: string, neededGB: number): Promise<string> {
  let existing = folder;
  while (!existsSync(existing)) existing = dirname(existing);
  const scratch = await mkdtemp(join(existing, '.solido-doctor-')).catch((error) => {
    throw new Error(`${folder} cannot be written to (${error.code})`);
  });
  await rm(scratch, { recursive: true });
  const { bavail, bsize } = await statfs(existing);
  const freeGB = (bavail * bsize) / 1e9;
  if (freeGB < neededGB) throw new Error(`${folder} has ${freeGB.toFixed(1)} GB free, and needs ${neededGB} GB`);
  return `${folder} is writable, ${freeGB.toFixed(0)} GB free`;
}

/** Tries everything that Solido depends on, and installs nothing. */
export async function examine(config: Config): Promise<Finding[]> {
  const { home, data, cores, qeBin } = config;

  function engine(name: string, which: EngineName, trial: (prefix: string) => Promise<string>, required = true) {
    const prefix = enginePrefix(which, config);
    if (isInstalled(which, config)) {
      const repair = `Delete ${prefix} and ${join(home, 'mamba/pkgs')}, then run "solido setup".`;
      return attempt(name, () => trial(prefix), repair, required);
    }
    const detail = existsSync(prefix) ? 'its install is unfinished or out of date' : 'not installed';
    return { name, ok: false, required, detail, remedy: 'Run "solido setup", or let the first use install it.' };
  }

  function qe(name: string, trial: (bin: string) => Promise<string>) {
    if (!qeBin) return engine(name, 'qe', (prefix) => trial(join(prefix, 'bin')));
    const remedy = 'Point SOLIDO_QE_BIN at the folder of a working pw.x and put its mpirun on PATH, or unset it.';
    return attempt(name, () => trial(qeBin), remedy);
  }

  const condaTool = () =>
    outputOf(provisionScript, ['--conda-tool'], /.+/, { SOLIDO_HOME: home }).then(
      async (tool) => `${tool} ${await outputOf(tool, ['--version'], /\d+\.\d+\S*/)}`,
      () => Promise.reject(new Error('no micromamba, mamba or conda')),
    );
  const homeGB = isInstalled('python', config) ? 0 : GB_FOR_ENGINES;

  return Promise.all([
    { name: 'Node.js', ok: true, required: true, detail: `${process.version} at ${process.execPath}` },
    attempt('conda tool', condaTool, 'Repair or install one. With none, Solido downloads micromamba on need.', false),
    qe('pw.x', tryPw),
    qe('mpirun', tryMpirun),
    engine('SSSP', 'sssp', trySssp),
    engine('Python', 'python', tryPython),
    engine('nats-server', 'nats', tryNats, false),
    attempt('home folder', () => tryFolder(home, homeGB), 'Set SOLIDO_HOME to a folder of your own with room.'),
    attempt('data folder', () => tryFolder(data, GB_FOR_DATA), 'Set SOLIDO_DATA to a folder of your own with room.'),
    { name: 'cores', ok: true, required: true, detail: `${cores} to use, ${availableParallelism()} available` },
  ]);
}

export function describeFindings(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const lines = findings.flatMap(({ name, ok, required, detail, remedy }) => {
    const verdict = ok ? 'ok' : required ? 'NEEDED' : 'optional';
    const lead = `${verdict.padEnd(8)}  ${name.padEnd(width)}  `;
    return remedy ? [lead + detail, ' '.repeat(lead.length) + remedy] : [lead + detail];
  });
  const needed = findings.filter(({ ok, required }) => required && !ok).map(({ name }) => name);
  return [...lines, '', needed.length ? `Still needed: ${needed.join(', ')}.` : 'Solido is ready.'].join('\n');
}
