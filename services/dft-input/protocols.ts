import type { Protocol } from '#lib/study/method.ts';
import type { SsspTable } from './sssp-tables.ts';

export interface ProtocolRules {
  table: SsspTable;
  /** In Ry. */
  lowestCutoff: number;
  /** Of the density cutoff to the wavefunction cutoff, in place of the table's, unless all is norm-conserving. */
  densityRatio?: number;
  /** By how much the recommended cutoffs rise when the cell follows the stress. */
  stressFactor: number;
  /** In 1/Å with the factor 2π. A protocol without `shifted` keeps every mesh Γ-centred. */
  kSpacing: { metal: number; insulator: number; shifted?: number; spectrum: number };
  /** For metals, in Ry. It narrows as the mesh gets finer. */
  degauss: number;
  /** In Ry per atom. */
  scfThreshold: number;
  /** In eV/Å. */
  forceThreshold: number;
  /** In GPa. */
  stressThreshold: number;
}

export const PROTOCOLS: Record<Protocol, ProtocolRules> = {
  fast: {
    table: 'efficiency',
    lowestCutoff: 0,
    stressFactor: 1,
    kSpacing: { metal: 0.3, insulator: 0.4, shifted: 0.55, spectrum: 0.25 },
    degauss: 0.0275,
    scfThreshold: 1e-8,
    forceThreshold: 0.025,
    stressThreshold: 0.1,
  },
  balanced: {
    table: 'efficiency',
    lowestCutoff: 0,
    stressFactor: 1.2,
    kSpacing: { metal: 0.15, insulator: 0.25, shifted: 0.36, spectrum: 0.13 },
    degauss: 0.02,
    scfThreshold: 1e-9,
    forceThreshold: 0.005,
    stressThreshold: 0.05,
  },
  precise: {
    table: 'precision',
    lowestCutoff: 0,
    stressFactor: 1.3,
    kSpacing: { metal: 0.1, insulator: 0.17, shifted: 0.25, spectrum: 0.09 },
    degauss: 0.0125,
    scfThreshold: 1e-10,
    forceThreshold: 0.002,
    stressThreshold: 0.02,
  },
  reference: {
    table: 'efficiency',
    lowestCutoff: 90,
    densityRatio: 8,
    stressFactor: 1,
    kSpacing: { metal: 0.15, insulator: 0.15, spectrum: 0.1 },
    degauss: 0.02,
    scfThreshold: 1e-9,
    forceThreshold: 0.005,
    stressThreshold: 0.05,
  },
};
