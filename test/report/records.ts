import type { FileStore } from '../../lib/store/file-store.ts';
import type { Plot } from '../../lib/study/findings.ts';
import type { StudyRecord } from '../../lib/tasks/report.ts';
import { plotCsv } from '../../services/report/plot/csv.ts';
import { plotSvg } from '../../services/report/plot/svg.ts';

// Made-up numbers, shaped like real findings.

export const grid = (from: number, to: number, count: number) =>
  Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));

const curve = (name: string, mark: any, x: number[], f: (x: number) => number) => ({ name, mark, x, y: x.map(f) });
const energy = (volume: number) => -155.3651 + 0.0135 * (volume - 20.45) ** 2;

export const EOS: Plot = {
  name: 'energy-volume',
  caption: 'Energy against volume, with the third-order Birch–Murnaghan fit [@birch].',
  x: { label: 'Volume (Å³/atom)', guides: [{ at: 20.45, label: 'V₀' }] },
  y: { label: 'Energy (eV/atom)' },
  series: [curve('pw.x', 'points', grid(19.2, 21.7, 5), energy), curve('Fit', 'line', grid(19.2, 21.7, 60), energy)],
};

export const BANDS: Plot = {
  name: 'bands',
  caption: 'Band structure.',
  x: { label: 'Wave vector', ticks: ['Γ', 'X', 'U|K', 'Γ', 'L'].map((label, i) => ({ at: i * 1.1, label })) },
  y: { label: 'Energy (eV)', range: [-8, 6], guides: [{ at: 0, label: 'Fermi level' }] },
  series: grid(0, 39, 40).map((n) =>
    curve(
      n < 20 ? 'Spin up' : 'Spin down',
      'line',
      grid(0, 4.4, 200),
      (k) => (n % 20) * 2 - 9 + n / 30 + Math.cos(k * (2 + (n % 3))),
    ),
  ),
};

export async function recordOf(files: FileStore, names = ['Si'], plots = [EOS]): Promise<StudyRecord> {
  const a = 2.7345;
  const structure: any = {
    lattice: [
      [0, a, a],
      [a, 0, a],
      [a, a, 0],
    ],
    sites: [0, 0.25].map((x) => ({ element: 'Si', position: [x, x, x] })),
  };
  const drawn = [];
  for (const plot of plots) {
    const [svg, csv] = [await files.put(await plotSvg(plot)), await files.put(plotCsv(plot))];
    drawn.push({ name: plot.name, caption: plot.caption, svg, csv });
  }
  const output = await files.put('JOB DONE.');
  const findings = names.map((material): StudyRecord['findings'][number] => {
    const place = { material, step: 'eos' };
    const runs = grid(1, 5, 5).map((n) => `${material}/eos/volume-${n}`);
    const proof = { ...place, method: 'PBE', evidence: runs.map((run) => `${run}.out`) };
    return {
      ...place,
      title: 'Equation of state',
      answers: [
        { ...proof, quantity: 'bulk_modulus', value: 88.6123, uncertainty: 0.41, unit: 'GPa' },
        { ...proof, quantity: 'volume_per_atom', value: 20.45321, uncertainty: 0.0032, unit: 'Å^3' },
      ],
      checks: [
        ...runs.map((run) => ({ name: 'scf-converged', passed: true, detail: `${run} converged to 1e-9 Ry.` })),
        { name: 'minimum-bracketed', passed: true, detail: 'The minimum has volumes on both sides.' },
      ],
      procedure: [
        'Calculations used Quantum ESPRESSO 7.5 [@qe2009][@qe2017] with the PBE functional [@pbe].',
        'Energies at five volumes were fitted to the Birch–Murnaghan equation [@birch].',
      ],
      choices: [{ setting: 'ecutwfc', value: '30 Ry', reason: 'The SSSP table [@sssp] recommends it.' }],
      plots: drawn,
      structure,
      files: Object.fromEntries(runs.flatMap((run) => [`${run}.in`, `${run}.out`]).map((path) => [path, output])),
    };
  });
  const conventional = { a: 2 * a, b: 2 * a, c: 2 * a, alpha: 90, beta: 90, gamma: 90 };
  return {
    study: {
      steps: [{ recipe: 'equation-of-state', id: 'eos' }],
      request: 'What is the bulk modulus of silicon?',
      materials: names.map((name) => ({ name, formula: 'Si' })),
    },
    understood: [{ phrase: 'bulk modulus', meaning: 'an equation of state' }],
    attachments: {},
    materials: names.map((name) => ({
      name,
      formula: 'Si',
      phase: 'diamond',
      structure,
      symmetry: { spaceGroup: 227, symbol: 'Fd-3m', tolerance: 0.01, conventional, freeStrains: 1, freeCoordinates: 0 },
      hasVacuum: false,
      known: {},
      provenance: ['The structure is from the built-in library, reduced to its primitive cell [@spglib].'],
    })),
    findings,
    result: {
      version: 1,
      id: 'a1b2c3',
      status: 'verified',
      answers: findings.flatMap(({ answers }) => answers),
      checks: findings.flatMap(({ material, step, checks }) => checks.map((check) => ({ ...check, material, step }))),
      cost: { wallSeconds: 5.2, cpuSeconds: 8.9, pwRuns: 5, scfIterations: 27, cacheHits: 0 },
    },
  };
}
