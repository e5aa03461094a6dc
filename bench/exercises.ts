import { join } from 'node:path';
import type { Quantity } from '#lib/study/quantities.ts';
import type { Answer } from '#lib/study/result.ts';
import { ask, type Case, rounded } from './harness.ts';

interface Expectation {
  quantity: Quantity;
  /** Picks among answers of one quantity: a material's name, or part of what `at` says. */
  of?: string;
  expected: number | string;
  within?: number;
}

function exercise(name: string, request: string, protocol: string, expectations: Expectation[]): Case {
  return {
    name,
    async run(folder) {
      const { find, status } = await ask(
        [request, '--protocol', protocol, '--out', join(folder, 'study')],
        join(folder, 'data'),
      );
      return expectations.map(({ quantity, of = '', expected, within = 0 }) => {
        const value = find(
          quantity,
          ({ material, at }: Answer) => material === of || JSON.stringify(at ?? '').includes(of),
        );
        const agrees = typeof value === 'string' ? value === expected : Math.abs(value - Number(expected)) <= within;
        return {
          case: name,
          quantity,
          of,
          found: typeof value === 'string' ? value : rounded(value, 3),
          expected: within ? `${expected} ± ${within}` : expected,
          agrees,
          status,
        };
      });
    },
  };
}

/**
 * Problems from Hari Kumar et al., "El Agente Sólido" (2026). The expected numbers for iron's cutoff and the moduli are
 * those of separate runs of QE 7.5 with SSSP 1.1.2.
 */
export const exercises: Case[] = [
  exercise('bands', 'Band structure of silicon and of α-Fe', 'balanced', [
    { quantity: 'band_gap', of: 'Si', expected: 0.57, within: 0.05 },
    { quantity: 'band_gap_kind', of: 'Si', expected: 'indirect' },
    { quantity: 'band_gap_kind', of: 'Fe', expected: 'metallic' },
    { quantity: 'magnetic_order', of: 'Fe', expected: 'ferromagnetic' },
  ]),
  exercise(
    'cutoff',
    'Run a convergence test for α-Fe with ecutwfc from 40 to 140 Ry in steps of 10 Ry. Where is the error under 10 meV/atom, and what is it at 100 Ry?',
    'reference',
    [
      { quantity: 'converged_ecutwfc', of: 'next', expected: 90 },
      { quantity: 'convergence_error', of: 'next', expected: 1.99, within: 0.1 },
      { quantity: 'convergence_error', of: 'highest', expected: 8.9, within: 0.5 },
    ],
  ),
  exercise('moduli', 'Bulk moduli of Cu, MgO and Si from volumes of -7% to +7% in steps of 1%', 'reference', [
    { quantity: 'bulk_modulus', of: 'Cu', expected: 162.7, within: 1.5 },
    { quantity: 'bulk_modulus', of: 'MgO', expected: 162.7, within: 1.5 },
    { quantity: 'bulk_modulus', of: 'Si', expected: 91.1, within: 1 },
    { quantity: 'volume_per_atom', of: 'Cu', expected: 11.5, within: 0.02 },
    { quantity: 'volume_per_atom', of: 'MgO', expected: 9.34, within: 0.02 },
    { quantity: 'volume_per_atom', of: 'Si', expected: 19.95, within: 0.02 },
  ]),
];
