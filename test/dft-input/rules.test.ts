import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { meshFor } from '../../lib/crystal/k-mesh.ts';
import { latticeFrom, reciprocal } from '../../lib/crystal/lattice.ts';
import { norm } from '../../lib/crystal/vector.ts';
import { writePwInput } from '../../lib/qe/pw-input.ts';
import { choose } from '../../services/dft-input/choose.ts';
import { compose } from '../../services/dft-input/compose.ts';
import { remedyFor } from '../../services/dft-input/remedies.ts';
import { SSSP } from '../../services/dft-input/sssp-tables.ts';
import { completeMethod } from '../../services/planner/method.ts';

const VALENCE = { Si: 4, Fe: 16, O: 6, Ti: 12, Al: 3, Ni: 18, Eu: 17 };
const cube = latticeFrom({ a: 4, b: 4, c: 4, alpha: 90, beta: 90, gamma: 90 });

function chosen(elements: string[], { method = {}, known = {}, purpose = 'energy', spaceGroup = 221 }: any = {}) {
  const structure: any = {
    lattice: cube,
    sites: elements.map((element, i) => ({ element, position: [i / elements.length, 0, 0] })),
  };
  const pseudopotentials = [...new Set(elements)].map((element) => {
    const [name, ecutwfc, ecutrho] = SSSP.efficiency[element];
    return { element, name, ecutwfc, ecutrho, ref: '', valence: VALENCE[element] };
  });
  const { settings, choices } = choose(
    { structure, symmetry: { spaceGroup } as any, known, method: completeMethod(method), purpose },
    pseudopotentials,
  );
  const input = (freedom) =>
    compose(structure, settings, { kind: 'ground-state', freedom, pressureGPa: 0, warm: false });
  return { ...settings, choices, input };
}

test('a mesh is the coarsest that keeps to the spacing', async () => {
  const [length, angle] = [fc.double({ min: 2, max: 30, noNaN: true }), fc.double({ min: 70, max: 110, noNaN: true })];
  const cells = fc
    .record({ a: length, b: length, c: length, alpha: angle, beta: angle, gamma: angle })
    .map(latticeFrom);
  const property = fc.property(cells, fc.double({ min: 0.05, max: 0.6, noNaN: true }), (lattice, spacing) =>
    meshFor(lattice, spacing).every(
      (n, i) =>
        norm(reciprocal(lattice)[i]) / n <= spacing * 1.0001 && norm(reciprocal(lattice)[i]) / (n - 1) > spacing,
    ),
  );
  await fc.assert(property, { seed: 1 });
});

test('metals get cold smearing on a fine mesh, and insulators narrow Gaussian on a coarser one', () => {
  expect(chosen(['Al'])).toMatchObject({
    smearing: 'marzari-vanderbilt',
    kPoints: { mesh: [11, 11, 11], shifted: false },
  });
  expect(chosen(['Si', 'Si'])).toMatchObject({
    smearing: 'gaussian',
    degauss: 0.005,
    kPoints: { mesh: [6, 6, 6], shifted: true },
  });
  expect(chosen(['Si', 'Si'], { spaceGroup: 194 }).kPoints.shifted).toBe(false);
});

test('the cutoffs follow the hardest element, and rise when the cell follows the stress', () => {
  expect(chosen(['Si', 'O', 'O'])).toMatchObject({ ecutwfc: 50, ecutrho: 400 });
  expect(chosen(['Si', 'O', 'O'], { purpose: 'stress' }).ecutwfc).toBeGreaterThan(50);
  expect(() => chosen(['Si'], { method: { ecutwfc: 50, ecutrho: 100 } })).toThrow('at least four times');
});

test('the reference protocol keeps to its conventions', () => {
  const { control, system, electrons } = chosen(['Si', 'Si'], {
    method: { protocol: 'reference', functional: 'PBE' },
  }).input('positions');
  expect(system).toMatchObject({ ecutwfc: 90, ecutrho: 720, vdw_corr: 'dft-d3', dftd3_version: 4 });
  expect(electrons.conv_thr).toBeLessThanOrEqual(1e-6);
  expect(control.etot_conv_thr).toBeLessThanOrEqual(1e-5);
  expect(control.forc_conv_thr).toBeLessThanOrEqual(5e-4);
});

test('moments start on the magnetic element alone, as fractions below 1', () => {
  expect(chosen(['Al', 'Fe']).input('nothing').system).toMatchObject({
    nspin: 2,
    'starting_magnetization(1)': 0,
    'starting_magnetization(2)': 0.25,
  });
  expect(chosen(['Al']).startingMagnetization).toBeUndefined();
  expect(
    chosen(['Al'], { purpose: 'magnetization', known: { magnetism: 'none' } }).startingMagnetization!.Al,
  ).toBeGreaterThan(0);
});

test('a known antiferromagnet is refused unless another state is asked for', () => {
  const known = { magnetism: 'antiferromagnetic' };
  expect(() => chosen(['Ni', 'O'], { known })).toThrow('NiO is antiferromagnetic');
  expect(chosen(['Ni', 'O'], { known, method: { spin: 'ferromagnetic' } }).startingMagnetization).toBeDefined();
});

test('U goes on the d shell in oxides, and never on TiO2 or a metal', () => {
  expect(writePwInput(chosen(['Fe', 'O']).input('nothing'))).toContain('HUBBARD (ortho-atomic)\nU Fe-3d 5.3\n');
  expect(chosen(['Fe', 'O']).methodName).toBe('PBE-D3(BJ)+U');
  for (const without of [chosen(['Ti', 'O', 'O']), chosen(['Fe']), chosen(['Fe', 'O'], { method: { hubbard: false } })])
    expect(without.hubbard).toBeUndefined();
});

test('remedies run out, and leave the physics alone', () => {
  const input = chosen(['Fe']).input('cell');
  const tried = [1, 2, 3].map((time) => remedyFor(input, 'scf-not-converged', time, undefined));
  expect(tried.map(Boolean)).toEqual([true, true, false]);
  for (const remedy of tried.slice(0, 2))
    expect({
      ...remedy!.input,
      electrons: input.electrons,
      system: { ...remedy!.input.system, nbnd: input.system.nbnd },
    }).toEqual(input);
});
