import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { volumeOf } from '../../lib/crystal/lattice.ts';
import { withVolume } from '../../lib/crystal/structure.ts';
import { ensureEngine } from '../../lib/engines/install.ts';
import { Rejection } from '../../lib/errors.ts';
import { choosePotential } from '../../lib/tasks/mlip.ts';
import { EV_PER_RYDBERG, GPA_PER_EV_PER_CUBIC_ANGSTROM } from '../../lib/units.ts';
import { box, crooked, crystal, fcc, near, openService, silicon } from './support.ts';

const { config, call, ...service } = await openService();

let potential: any;
beforeAll(async () => {
  potential = await service.choose('sevennet');
});
afterAll(service.close);

const run = (structure: any, more = {}) => service.run(potential, structure, more);

const wurtzite = crystal(
  // Turned about x, so that no symmetry axis lies along a Cartesian one.
  [
    [3.1, 0, 0],
    [-1.55, 1.55 * Math.sqrt(3), 0],
    [0, 0, 5.4],
  ].map(([x, y, z]: any) => [x, 0.6 * y - 0.8 * z, 0.8 * y + 0.6 * z]),
  ['Zn', [1 / 3, 2 / 3, 0]],
  ['O', [1 / 3, 2 / 3, 0.36]],
  ['Zn', [2 / 3, 1 / 3, 0.5]],
  ['O', [2 / 3, 1 / 3, 0.86]],
);
const largest = (rows: number[][]) => Math.max(...rows.flat().map(Math.abs));
const pressureOf = ({ stress }: any) => -(stress[0][0] + stress[1][1] + stress[2][2]) / 3;
const dot = (a: number[], b: number[]) => a.reduce((sum, x, i) => sum + x * b[i]!, 0);

describe('choosing', () => {
  test.each([
    ['SevenNet', 'sevennet-0'],
    ['SevenNet-L3i5', 'sevennet-l3i5'],
  ])('%s is %s', async (name, pinned) => {
    expect(await call(choosePotential, { name })).toMatchObject({
      name: pinned,
      checksum: expect.stringMatching(/^\w{64}$/),
    });
  });

  test.each(['chgnet', '/etc/hostname', ''])('"%s" gets no stand-in', async (name) => {
    await expect(call(choosePotential, { name })).rejects.toThrow(/not available.*sevennet-0, sevennet-l3i5/);
  });

  test('other weights and untrained elements are refused', async () => {
    await expect(run(silicon, { potential: { ...potential, checksum: '0'.repeat(64) } })).rejects.toThrow(Rejection);
    await expect(run(crystal(box(3.3), ['Po', [0, 0, 0]]))).rejects.toThrow('not trained on Po');
  });
});

describe('evaluating', () => {
  test.each(['sevennet-0', 'sevennet-l3i5'])("%s agrees with sevenn's own calculator", async (name) => {
    const script = `
import json, sys
from ase import Atoms, data, units
from sevenn.calculator import SevenNetCalculator
s = json.load(sys.stdin)
a = Atoms([x["element"] for x in s["sites"]], scaled_positions=[x["position"] for x in s["sites"]], cell=s["lattice"], pbc=True)
a.calc = SevenNetCalculator(sys.argv[1], device="cpu")
print(json.dumps([a.get_potential_energy(), a.get_forces().tolist(), (a.get_stress(voigt=False) / units.GPa).tolist(),
  [data.chemical_symbols[z] for z in sorted(a.calc.type_map)]]))`;
    const python = `${await ensureEngine('python', config)}/bin/python`;
    const env = { ...process.env, OMP_NUM_THREADS: '1' };
    const printed = execFileSync(python, ['-sc', script, name], { input: JSON.stringify(crooked), stdio: 'pipe', env });
    const [energy, forces, stress, elements] = JSON.parse(printed.toString().trim().split('\n').at(-1)!);
    const chosen = await call(choosePotential, { name });
    const ours = await run(crooked, { potential: chosen });
    expect(ours).toMatchObject({ structure: crooked, energy: expect.closeTo(energy, 4), steps: 0 });
    expect(ours).toMatchObject({ forces: near(forces, 4), stress: near(stress, 3) });
    expect(chosen.elements).toEqual(elements);
  });

  // "DFT-D3 Dispersion" from pw.x 7.5 for this cell, with dftd3_version 4 and 3.
  test.each([
    ['d3bj', -0.04430392],
    ['d3zero', -0.01981828],
  ])('%s is within 1 meV/atom of pw.x', async (dispersion, rydberg) => {
    const added = (await run(silicon, { dispersion })).energy - (await run(silicon)).energy;
    expect(Math.abs(added - rydberg * EV_PER_RYDBERG) / 2).toBeLessThan(1e-3);
  });

  test('with dispersion, the pressure is -dE/dV', async () => {
    const at = (volume: number) => run(withVolume(silicon, volume), { dispersion: 'd3bj' });
    const slope = ((await at(37.2)).energy - (await at(36.8)).energy) / 0.4;
    expect(pressureOf(await at(37))).toBeCloseTo(-slope * GPA_PER_EV_PER_CUBIC_ANGSTROM, 1);
  });

  test('an atom with no neighbour feels nothing', async () => {
    const lone = await run(crystal(box(12), ['Ar', [0, 0, 0]]), { freedom: 'cell' });
    expect([lone.converged, largest(lone.forces), largest(lone.stress)]).toEqual([true, 0, 0]);
  });
});

describe('relaxing', () => {
  test.each(['positions', 'shape', 'cell'])('%s meets the thresholds and keeps symmetry and order', async (freedom) => {
    const result = await run(wurtzite, { freedom });
    const { lattice, sites } = result.structure;
    const [a, b, c] = lattice;
    expect(result.converged).toBe(true);
    expect(largest(result.forces)).toBeLessThanOrEqual(1e-3);
    const exactly = (value: number) => expect.closeTo(value, 11);
    expect([dot(b, b), dot(a, b), dot(a, c), dot(b, c)]).toEqual([dot(a, a), -dot(a, a) / 2, 0, 0].map(exactly));
    const [zinc, oxygen] = sites.map((site: any) => site.position[2]);
    expect(oxygen - zinc).not.toBeCloseTo(0.36, 3);
    expect(sites).toEqual(
      wurtzite.sites.map(({ element, position: [x, y] }: any, i: number) => ({
        element,
        position: [x, y, [zinc, oxygen, zinc + 0.5, oxygen + 0.5][i]].map(exactly),
      })),
    );
    if (freedom === 'positions') return expect(lattice).toEqual(wurtzite.lattice);
    if (freedom === 'shape') expect(volumeOf(lattice)).toBeCloseTo(volumeOf(wurtzite.lattice), 9);
    const pressure = freedom === 'shape' ? pressureOf(result) : 0;
    const residual = result.stress.map((row: number[], i: number) => row.map((x, j) => x + (i === j ? pressure : 0)));
    expect(largest(residual)).toBeLessThanOrEqual(0.02);
  });

  test('reaches a target pressure from far away', async () => {
    const result = await run(crystal(fcc(4.4), ['Al', [0, 0, 0]]), { freedom: 'cell', pressureGPa: 100 });
    expect(result.converged).toBe(true);
    expect(Math.abs(pressureOf(result) - 100)).toBeLessThanOrEqual(0.02);
  });

  test('a fixed atom stays, and does not hold back its mirror image', async () => {
    const held = [true, true, true];
    const pair = crystal(box(10), ['N', [0.5, 0.5, 0.44], held], ['N', [0.5, 0.5, 0.56]]);
    const { structure, converged } = await run(pair, { freedom: 'positions' });
    expect(converged).toBe(true);
    expect(structure.sites[0]).toEqual({ ...pair.sites[0], position: [0.5, 0.5, expect.closeTo(0.44, 12)] });
    expect((structure.sites[1].position[2] - 0.44) * 10).toBeCloseTo(1.11, 1);
  });

  test('a fixed direction holds while the others move', async () => {
    const pair = crystal(
      box(10),
      ['N', [0.5, 0.5, 0.5], [true, true, true]],
      ['N', [0.59, 0.5, 0.59], [true, false, false]],
    );
    const [x, , z] = (await run(pair, { freedom: 'positions' })).structure.sites[1].position;
    expect(x).toBeCloseTo(0.59, 12);
    expect(Math.hypot(x - 0.5, z - 0.5) * 10).toBeCloseTo(1.11, 1);
  });

  test('a cell that is pulled apart ends unconverged', async () => {
    const result = await run(silicon, { freedom: 'cell', pressureGPa: -100 });
    expect(result.converged).toBe(false);
    expect(result.steps).toBeLessThan(300);
  });
});

describe('batching', () => {
  test('structures that wait together share passes, and each gets the result it would get alone', async () => {
    const cases: [any, object][] = [
      [silicon, { freedom: 'cell', dispersion: 'd3bj' }],
      [crooked, {}],
      [crystal(box(12), ['Ar', [0, 0, 0]]), {}],
      [wurtzite, { freedom: 'positions' }],
    ];
    const together = await Promise.all(cases.map(([structure, more]) => run(structure, more)));
    expect(Math.max(...together.map(({ batchSize }) => batchSize))).toBeGreaterThan(1);
    for (const [index, [structure, more]] of cases.entries()) {
      const alone = await run(structure, more);
      expect(alone.batchSize).toBe(1);
      expect(together[index]).toMatchObject({
        converged: true,
        energy: expect.closeTo(alone.energy, 4),
        forces: near(alone.forces, 3),
        stress: near(alone.stress, 2),
        structure: { lattice: near(alone.structure.lattice, 3) },
      });
    }
  });

  test('a structure that breaks the model fails alone', async () => {
    const coincident = crystal(fcc(5.43), ['Si', [0, 0, 0]], ['O', [0, 0, 0]]);
    const structures = [silicon, crooked, coincident, silicon];
    const [first, second, bad, last]: any[] = await Promise.allSettled(structures.map((each) => run(each)));
    expect(bad.reason.message).toMatch(/SevenNet-0 gave no result for this structure/);
    expect(last.value.batchSize).toBeGreaterThan(1);
    expect(last.value.energy).toBeCloseTo(first.value.energy, 4);
    expect(second.value.energy).toBeCloseTo((await run(crooked)).energy, 4);
  });
});
