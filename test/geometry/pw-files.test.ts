import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { readConfig } from '#lib/config.ts';
import { locate } from '#lib/crystal/locate.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { largestDifference } from '../crystal/arbitraries.ts';
import { describeWithSharedData, sharedData } from '../support/shared-data.ts';
import { parse, refusal } from './service.ts';

const folder = mkdtempSync(join(tmpdir(), 'solido-pw-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** What pw.x prints when it only sets a run up. */
async function dryRun(system: string, cards: string): Promise<{ input: string; output: string }> {
  const [qe, sssp] = [await ensureEngine('qe', readConfig()), await ensureEngine('sssp', readConfig())];
  const pseudo = readdirSync(sssp, { recursive: true, withFileTypes: true }).find(({ name }) =>
    /^H[._].*upf$/i.test(name),
  )!;
  const input = `&control nstep = 0, pseudo_dir = '${pseudo.parentPath}' /
&system ${system}, nat = 2, ntyp = 1, ecutwfc = 2, occupations = 'smearing', degauss = 0.01 /
&electrons /
ATOMIC_SPECIES
H1 1 ${pseudo.name}
K_POINTS gamma
${cards}
`;
  writeFileSync(join(folder, 'pw.in'), input);
  const env = {
    ...process.env,
    OMP_NUM_THREADS: '1',
    OMPI_MCA_pml: 'ob1',
    OMPI_MCA_btl: 'self',
    OMPI_MCA_ess_singleton_isolated: '1',
  };
  // A dry run ends with a status other than 0.
  return new Promise((resolve) =>
    execFile(join(qe, 'bin/pw.x'), ['-in', 'pw.in'], { cwd: folder, env }, (_, output) => resolve({ input, output })),
  );
}

const ABC = 'A = 5, B = 6, C = 7, cosAB = 0.1, cosAC = 0.2, cosBC = 0.3';
const CELLDM = 'celldm = 9, 1.2, 1.4, 0.1, 0.2, 0.3';
const UNITS = ['crystal', 'alat', 'bohr', 'angstrom'];
const atoms = (unit: string) => `ATOMIC_POSITIONS ${unit}\nH1 0 0 0\nH1 1/3 1/2*3^(-1/2) 0.45 0 1 1`;
const wyckoff = (first: string) => `ATOMIC_POSITIONS crystal_sg\nH1 ${first}\nH1 0.11 0.27 0.39`;
const IBRAVS = [1, 2, 3, -3, 4, 5, -5, 6, 7, 8, 9, -9, 91, 10, 11, 12, -12, 13, -13, 14];

test.each([
  ...IBRAVS.map((ibrav, i) => [`ibrav = ${ibrav}, ${i % 3 ? ABC : CELLDM}`, atoms(UNITS[i % 4])]),
  ['ibrav = 0, tot_charge = 1', `${atoms('alat')}\nCELL_PARAMETERS angstrom\n5 1 0\n0 6 0\n0 1 7`],
  [`space_group = 15, ${ABC}`, wyckoff('0 1/4 0.2')],
  [`space_group = 15, uniqueb = .true., ${ABC}`, wyckoff('4e 0.2')],
  [`space_group = 141, origin_choice = 2, ${CELLDM}`, wyckoff('8e 0.2')],
  [`space_group = 148, rhombohedral = .false., ${CELLDM}`, wyckoff('6c 0.2')],
])(
  '%s is read as pw.x builds it',
  async (system, cards) => {
    const { input, output } = await dryRun(system, cards);
    const [ours, theirs] = [await parse(input), await parse(output)];
    expect(largestDifference(ours.lattice.flat(), theirs.lattice.flat())).toBeLessThan(1e-5);
    const positionsOf = ({ sites }: typeof ours) => sites.map((site) => site.position);
    const matches = locate(positionsOf(ours), positionsOf(theirs), ours.lattice, 1e-4);
    expect(matches.sort((a, b) => a - b)).toEqual([...theirs.sites.keys()]);
    expect(theirs.charge).toBe(ours.charge ?? 0);
  },
  60_000,
);

describeWithSharedData('the output of a relaxation that ran out of steps', () => {
  const output = () => readFileSync(join(sharedData, 'qe-failures/real/relax-max-steps.out'), 'utf8');

  test('gives its last whole geometry, and says that it is unfinished', async () => {
    const lastCard = output().lastIndexOf('ATOMIC_POSITIONS');
    const whole = await parse(output());
    expect(whole.notes.join()).toMatch(`on line ${output().slice(0, lastCard).split('\n').length}`);
    expect(whole.notes.join()).toMatch(/did not finish/);
    const start = await parse(output().slice(0, output().indexOf('ATOMIC_POSITIONS') + 50));
    expect(start.sites).toHaveLength(whole.sites.length);
    expect(start.sites).not.toEqual(whole.sites);
  });

  test('is refused if it is cut before its atoms', async () => {
    expect(await refusal(parse(output().slice(0, output().indexOf('tau('))))).toMatch(/stops before/);
  });
});
