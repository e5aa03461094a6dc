import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { projectRoot, readConfig } from '#lib/config.ts';
import { writeCif } from '#lib/crystal/cif-writer.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { writePoscar } from '#lib/crystal/poscar-writer.ts';
import { type Structure, withVolume } from '#lib/crystal/structure.ts';
import { diagonal, supercellOf } from '#lib/crystal/supercell.ts';
import { triple } from '#lib/crystal/vector.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { defined } from '#lib/errors.ts';
import { buildEntry } from '../services/geometry/library/build.ts';
import { libraryEntries } from '../services/geometry/library/entries.ts';
import { type Case, rounded, timed } from './harness.ts';

const FILES = 1000;

/** Adds the CPU time of the program and of the children that it waited for, which a busy machine disturbs less. */
async function measured(program: string, args: string[], scratch: string, variables: NodeJS.ProcessEnv = {}) {
  const script = 'TIMEFORMAT="%U %S"; { time "$@" 2>&3; } 3>&2 2>"$TIMES"';
  const environment = {
    TIMES: join(scratch, 'times'),
    SOLIDO_DATA: join(scratch, 'data'),
    OMP_NUM_THREADS: '1',
    LC_NUMERIC: 'C',
    ...variables,
  };
  const { stdout, seconds } = await timed('bash', ['-c', script, 'bash', program, ...args], environment);
  const times = (await readFile(environment.TIMES, 'utf8')).split(' ').map(Number);
  return { found: JSON.parse(stdout), seconds, cpuSeconds: times.reduce((sum, time) => sum + time) };
}

const info = (paths: string[], scratch: string, variables?: NodeJS.ProcessEnv) =>
  measured(join(projectRoot, 'scripts/solido'), ['structure', 'info', ...paths, '--json'], scratch, variables);

/** The library's conventional cells, in rounds of growing volume so that no two files are alike. */
const survey = (name: string, ending: string, write: typeof writeCif): Case => ({
  name,
  async run(folder) {
    const scratch = await mkdtemp(join(folder, 'files-'));
    const cells = libraryEntries().map(buildEntry);
    const paths = Array.from({ length: FILES }, (_, i) => join(scratch, `${i}.${ending}`));
    for (const [i, path] of paths.entries()) {
      const cell = defined(cells[i % cells.length]);
      await writeFile(path, write(withVolume(cell, volumeOf(cell.lattice) * (1 + i / 1e5)), 'sample'));
    }
    const python = join(await ensureEngine('python', readConfig()), 'bin/python');
    const ours = await info(paths, scratch);
    const theirs = await measured(python, [join(import.meta.dirname, 'pymatgen_structures.py'), ...paths], scratch);
    await rm(scratch, { recursive: true });
    const isSame = (i: number) => ['sites', 'spaceGroup'].every((key) => ours.found[i][key] === theirs.found[i][key]);
    return [
      {
        files: `${FILES} ${name}`,
        'pymatgen, s': rounded(theirs.seconds, 2),
        'Solido, s': rounded(ours.seconds, 2),
        ratio: rounded(theirs.seconds / ours.seconds, 1),
        'pymatgen, CPU s': rounded(theirs.cpuSeconds, 2),
        'Solido, CPU s': rounded(ours.cpuSeconds, 2),
        'CPU ratio': rounded(theirs.cpuSeconds / ours.cpuSeconds, 1),
        agrees: paths.every((_, i) => isSame(i)),
      },
    ];
  },
});

/** Silicon supercells of 1,000 to 17,576 atoms, each changed by `spoil`. */
const growth = (
  name: string,
  spaceGroup: number,
  spoil: (cell: Structure, repeats: number) => Structure['sites'],
): Case => ({
  name,
  async run(folder) {
    const scratch = await mkdtemp(join(folder, 'files-'));
    const silicon = buildEntry(defined(libraryEntries().find((entry) => entry.formula === 'Si' && entry.isDefault)));
    const rows = [];
    for (const repeats of [5, 8, 11, 13]) {
      const cell = supercellOf(silicon, diagonal([repeats, repeats, repeats]));
      const path = join(scratch, 'POSCAR');
      await writeFile(path, writePoscar({ ...cell, sites: spoil(cell, repeats) }, name));
      const memory = {
        NODE_OPTIONS: `--import=${import.meta.resolve('./peak-memory.ts')}`,
        PEAK: join(scratch, 'peak'),
      };
      const { found, seconds, cpuSeconds } = await info([path], scratch, memory);
      rows.push({
        files: `${name}, ${found.sites} atoms`,
        'Solido, s': rounded(seconds, 2),
        'Solido, CPU s': rounded(cpuSeconds, 2),
        'Solido, peak MB': rounded(Number(await readFile(memory.PEAK, 'utf8')) / 1e6, 0),
        agrees: found.spaceGroup === spaceGroup,
      });
    }
    await rm(scratch, { recursive: true });
    return rows;
  },
});

export const structures: Case[] = [
  survey('CIFs', 'cif', writeCif),
  survey('POSCARs', 'vasp', writePoscar),
  growth('perfect', 227, ({ sites }) => sites),
  growth('vacancy', 215, ({ sites }) => sites.slice(1)),
  growth('rattled', 1, ({ sites }, repeats) =>
    sites.map((site, atom) => ({
      ...site,
      position: triple((i) => site.position[i] + (0.01 / repeats) * Math.sin((3 * atom + i) ** 2)),
    })),
  ),
];
