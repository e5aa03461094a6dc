import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readConfig } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { defined } from '#lib/errors.ts';
import { ask, type Case, rounded, solido, timed } from './harness.ts';

/** What a user who knows Open MPI would set. */
const BASELINE_ENVIRONMENT = {
  OMP_NUM_THREADS: '1',
  OMPI_MCA_pml: 'ob1',
  OMPI_MCA_btl: 'self,sm',
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
};

/** Both sides, back to back and cold. */
async function race(request: string, folder: string) {
  const config = readConfig();
  const [qe, python] = [await ensureEngine('qe', config), await ensureEngine('python', config)];
  const scratch = await mkdtemp(join(folder, 'race-'));
  const { inputs } = JSON.parse(
    (await solido(['plan', request, '--inputs', join(scratch, 'ase')], join(scratch, 'plan'))).stdout,
  );

  const script = join(import.meta.dirname, 'ase_equation_of_state.py');
  const ase = await timed(
    join(python, 'bin/python'),
    [script, inputs[0], join(qe, 'bin'), String(config.cores)],
    BASELINE_ENVIRONMENT,
  );
  const cold = await ask([request], join(scratch, 'data'));
  const again = await ask([request], join(scratch, 'data'));
  await rm(scratch, { recursive: true });
  return {
    baseline: { ...JSON.parse(ase.stdout), seconds: ase.seconds },
    cold,
    again,
    ratio: ase.seconds / cold.seconds,
  };
}

const equationOfState = (material: string, races: number): Case => ({
  name: material,
  async run(folder) {
    const results = [];
    while (results.length < races) results.push(await race(`Bulk modulus of ${material} with PBE`, folder));
    const { baseline, cold, again, ratio } = defined(results.sort((a, b) => a.ratio - b.ratio)[Math.floor(races / 2)]);
    return [
      {
        'bulk modulus of': material,
        'ASE, s': rounded(baseline.seconds, 1),
        'Solido, s': rounded(cold.seconds, 1),
        ratio: rounded(ratio, 2),
        'again, s': rounded(again.seconds, 2),
        'pw.x runs': `${baseline.pwRuns} / ${cold.cost.pwRuns} / ${again.cost.pwRuns}`,
        'SCF iterations': `${baseline.scfIterations} / ${cold.cost.scfIterations}`,
        GPa: `${rounded(baseline.bulkModulus, 1)} / ${rounded(cold.find('bulk_modulus'), 1)}`,
        'Å³/atom': `${rounded(baseline.volume, 3)} / ${rounded(cold.find('volume_per_atom'), 3)}`,
        status: cold.status,
      },
    ];
  },
});

/** Short cases are raced several times, and the median race is shown. */
export const speed: Case[] = [
  equationOfState('silicon', 5),
  equationOfState('MgO', 3),
  equationOfState('Al', 3),
  equationOfState('Cu', 1),
  equationOfState('Fe', 1),
];
