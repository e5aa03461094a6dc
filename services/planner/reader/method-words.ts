import { Rejection } from '#lib/errors.ts';
import type { MethodRequest } from '#lib/study/method.ts';
import { valuesOf } from './amounts.ts';
import { KEEPING, LATTICE_CONSTANT, STRUCTURE } from './english.ts';
import { FIXED_U } from './unsupported.ts';
import type { Flag, Quantity } from './vocabulary.ts';

export const CUTOFF = `([plane wave|planewave|pw|wavefunction|wave function|wfc|basis set] [[kinetic] energy] (cutoff|cut off) [energy]
  | ecutwfc | ecut | e cut | encut)`;
const K = '(k [point]|kpoint|kpt)';
const GRID = '(mesh|grid|sampling)';
export const K_MESH = `([(gamma|Γ) (centred|centered)|monkhorst pack] (${K} ${GRID}|k point|kpoint|kpt|kmesh|kgrid|mesh|grid)
  | monkhorst pack [k point] | brillouin zone sampling)`;
export const K_SPACING = `(${K} [${GRID}] (spacing|distance|resolution) | kspacing | spacing)`;

const CORRECTION = '[dispersion|vdw|van der waals] [correction|corrected|interaction]';
const D3 = '[grimme] [dft] (d3|dftd3)';
const D3_BJ = `(${D3} [[with] (bj|{ bj }|becke johnson) [damping]] | [dft] d3bj | grimme | dispersion | vdw | van der waals)`;
const D3_ZERO = `(${D3} ({ 0 }|{ zero }|0|[with] zero [damping]) | d3zero | zero damped d3)`;
const PBE = '([gga] pbe [gga] | [gga [functional of]] perdew [,] burke [,] [and] ernzerhof | gga)';
const U = '(hubbard [u]|u) [correction|term|parameter]';
const WITH_U = `([dft] + ${U}|${U})`;
const PBE_U = `${PBE} (+|with) ${U}`;
const SMEARING = '(smearing|broadening)';
const SMEARINGS = {
  'marzari-vanderbilt': `(marzari vanderbilt|mv|m v|cold) [cold] [${SMEARING}]`,
  gaussian: `(gaussian|gauss) [${SMEARING}]`,
  'methfessel-paxton': `methfessel paxton [${SMEARING}] | mp ${SMEARING}`,
  'fermi-dirac': `fermi dirac [${SMEARING}] | (fd|fermi) ${SMEARING}`,
} as const;

const OTHER_FUNCTIONALS = `PBEsol LDA LSDA PZ PW91 revPBE RPBE BLYP B3LYP PBE0 HSE HSE06 HSE03 r2SCAN rSCAN TPSS mBJ
  vdW-DF vdW-DF2 optB88-vdW optB86b-vdW rVV10 BEEF-vdW AM05 meta-GGA hybrid Hartree-Fock`.split(/\s+/);
const POTENTIALS = {
  sevennet: 'sevennet | seven net | 7net',
  mace: 'mace',
  uma: 'uma',
  ...Object.fromEntries(
    'mace-mpa-0 mace-mp-0b3 mace-mp-0 mace-omat-0 sevennet-0 sevennet-l3i5'.split(' ').map((name) => [name, name]),
  ),
  'uma-s-1p2p1': 'uma-s-1p2p1 | uma-s-1.2.1',
  'uma-s-1p2': 'uma-s-1p2 | uma-s-1.2',
  'uma-s-1p1': 'uma-s-1p1 | uma-s-1.1',
  'uma-m-1p1': 'uma-m-1p1 | uma-m-1.1',
  chgnet: 'chgnet',
  m3gnet: 'm3gnet',
  mattersim: 'mattersim',
};
const PROTOCOL = '(protocol|setting|preset|mode|accuracy|precision|quality)';
const PROTOCOLS = {
  fast: `fast [${PROTOCOL}] | quick | quickly | quick and dirty | screening | rapid | rapidly | rough | roughly | cheap | low (accuracy|precision)`,
  balanced: `balanced [${PROTOCOL}]`,
  precise: `precise [${PROTOCOL}] | precisely | [highly|very] accurate | accurately | high (accuracy|precision) | tight [setting]
    | tightly | (tight|strict) convergence [criterion|criteria|threshold|setting]`,
  reference: `reference ${PROTOCOL} | protocol [=|:] reference`,
} as const;

const flag = (phrases: string, meaning: string, sets: MethodRequest, opposite?: string): Flag<MethodRequest> => ({
  phrases,
  meaning,
  sets,
  opposite,
});
const entries = <K extends string>(record: Record<K, string>) => Object.entries(record) as [K, string][];

export const METHOD_FLAGS: Flag<MethodRequest>[] = [
  flag(`[plain] ${PBE}`, 'the PBE functional', { functional: 'PBE' }),
  flag(`${PBE} [+|with] ${D3_BJ} ${CORRECTION}`, 'PBE with D3(BJ) dispersion', {
    functional: 'PBE',
    dispersion: 'd3bj',
  }),
  flag(`${PBE} [+|with] ${D3_ZERO} ${CORRECTION}`, 'PBE with D3(0) dispersion', {
    functional: 'PBE',
    dispersion: 'd3zero',
  }),
  flag(`[+] ${D3_BJ} ${CORRECTION}`, 'D3(BJ) dispersion', { dispersion: 'd3bj' }, 'dispersion-free'),
  flag(`[+] ${D3_ZERO} ${CORRECTION}`, 'D3(0) dispersion', { dispersion: 'd3zero' }),
  flag('dispersion free', 'no dispersion correction', { dispersion: 'none' }),
  ...OTHER_FUNCTIONALS.map((functional) => flag(functional, `the ${functional} functional`, { functional })),
  flag('(with|using) scan | scan functional', 'the SCAN functional', { functional: 'SCAN' }),
  flag(
    'dft | density functional theory | quantum espresso | qe | pw . x | pwscf | first principle | ab initio',
    'DFT with pw.x',
    { engine: 'dft' },
    'MLIP',
  ),
  flag(
    `[universal] (mlip|mlff|(machine (learned|learning)|ml|neural network) [interatomic] (potential|force field|model))
      | foundation model | machine (learning|learned) | ml`,
    'a machine-learned potential',
    { engine: 'mlip' },
    'DFT',
  ),
  ...entries(POTENTIALS).map(([potential, phrases]) =>
    flag(`(${phrases}) [potential]`, `the machine-learned potential ${potential}`, { engine: 'mlip', potential }),
  ),
  flag(
    `(pre (relax|relaxing|relaxed|relaxation|optimise|optimising|optimised|optimisation)|prerelax|prerelaxation|prerelaxed)`,
    'pre-relaxation with a machine-learned potential',
    { preRelax: true },
    'pre-relaxation-free',
  ),
  flag('pre relaxation free', 'no pre-relaxation', { preRelax: false }),
  ...entries(PROTOCOLS).map(([protocol, phrases]) => flag(phrases, `the ${protocol} protocol`, { protocol })),
  ...entries(SMEARINGS).map(([smearing, phrases]) => flag(phrases, `${smearing} smearing`, { smearing })),
  flag(
    `[collinear] spin [polarised|polarisation|resolved] | spinpolarised | magnetic | nspin [=] 2
      | [spin] up and [spin] down | majority and minority [spin] | [both|each|two] spin channel
      | [nonzero|non zero|finite] (starting|initial) (magnetisation|[magnetic] moment)`,
    'spin-polarised',
    { spin: 'polarised' },
    'nonmagnetic',
  ),
  flag(
    'ferromagnetic [order|ordering|state] | ferromagnet | ferromagnetism | fm',
    'spin-polarised, from a ferromagnetic start',
    { spin: 'ferromagnetic' },
    'nonmagnetic',
  ),
  flag('nonmagnetic | non magnetic | [spin] unpolarised | spin restricted | nspin [=] 1', 'no spin polarisation', {
    spin: 'none',
  }),
  flag(WITH_U, 'the usual Hubbard U', { hubbard: true }, 'Hubbard-free'),
  flag(PBE_U, 'PBE with the usual Hubbard U', { functional: 'PBE', hubbard: true }),
  flag(`${PBE} [+] ${D3_BJ} + ${U} | ${PBE_U} [+] ${D3_BJ}`, 'PBE with D3(BJ) dispersion and the usual Hubbard U', {
    functional: 'PBE',
    dispersion: 'd3bj',
    hubbard: true,
  }),
  flag('hubbard free', 'no Hubbard U', { hubbard: false }),
  flag('(gamma|Γ) [point] only | only (gamma|Γ) point', 'the Γ point alone', { kMesh: [1, 1, 1] }),
];

export const METHOD_QUANTITIES: Quantity<MethodRequest>[] = [
  {
    name: 'wavefunction cutoff',
    labels: `${CUTOFF} | wavefunction`,
    unit: 'Ry',
    shapes: ['single', 'list'],
    bounds: [1, Infinity],
    unlabelled: [10, 200],
    unitless: [10, 200],
    read({ values }) {
      const [first = 0, second = 0] = values;
      if (values.length === 2 && second >= 4 * first) {
        throw new Rejection(`Is ${second} Ry the density cutoff? Write "ecutwfc" or "ecutrho" before each value.`);
      }
      return values.map((ecutwfc) => ({ ecutwfc }));
    },
  },
  {
    name: 'density cutoff',
    labels: 'ecutrho | ([charge] density|charge|rho) (cutoff|cut off) | for [charge] density',
    unit: 'Ry',
    shapes: ['single'],
    unitless: [40, 2000],
    read: ({ values }) => ({ ecutrho: values[0] }),
  },
  {
    name: 'k-point mesh',
    labels: K_MESH,
    unit: 'mesh',
    shapes: ['single', 'list'],
    unlabelled: [0, Infinity],
    read: ({ values }) =>
      values.flatMap((a, at) => (at % 3 === 0 ? [{ kMesh: [a, values[at + 1] ?? 0, values[at + 2] ?? 0] }] : [])),
  },
  {
    name: 'k-point spacing (with the factor 2π)',
    labels: K_SPACING,
    unit: '1/Å',
    shapes: ['single', 'list'],
    unlabelled: [0, Infinity],
    unitless: [0.02, 2],
    read: ({ values }) => values.map((kSpacing) => ({ kSpacing })),
  },
  {
    name: 'smearing width',
    labels: `degauss | [${SMEARING}] width | ${SMEARING} | sigma | ${Object.values(SMEARINGS).join('|')}`,
    unit: 'Ry',
    shapes: ['single'],
    read: ({ values }) => ({ degauss: values[0] }),
  },
  {
    // Only Quantum ESPRESSO's own keyword tells the unit of a bare width.
    name: 'smearing width',
    labels: 'degauss',
    unit: 'Ry',
    shapes: ['single'],
    unitless: [0, 0.2],
    read: ({ values }) => ({ degauss: values[0] }),
  },
  {
    name: 'Hubbard U',
    labels: `${WITH_U} | ${PBE_U}`,
    unit: 'eV',
    shapes: ['single', 'list'],
    bounds: [0.5, 15],
    unitless: [0, 15],
    read() {
      throw new Rejection(FIXED_U);
    },
  },
  {
    name: 'temperature',
    labels: 'temperature | t =',
    unit: 'K',
    shapes: ['single', 'list', 'range'],
    unlabelled: [-Infinity, Infinity],
    read({ values }) {
      if (values.every((kelvin) => kelvin === 0)) return {};
      throw new Rejection('Solido calculates static crystals at 0 K. Leave the temperature out to get that result.');
    },
  },
];

const length = (axes: string[], labels: string): Quantity => ({
  name: `lattice constant ${axes.join(' and ')}`,
  labels,
  unit: 'Å',
  shapes: ['single', 'list', 'range'],
  read: (amount) => valuesOf(amount).map((value) => Object.fromEntries(axes.map((axis) => [axis, value]))),
});

export const LATTICE_QUANTITIES: Quantity[] = [
  length(['a'], `[experimental] (${LATTICE_CONSTANT} [a|a0] | [${LATTICE_CONSTANT}] (a|a0) = | alat | a0)`),
  length(['b'], `[${LATTICE_CONSTANT}] b =`),
  length(['c'], `[${LATTICE_CONSTANT}] c =`),
  length(['a', 'b'], 'a = b ='),
  length(['a', 'b', 'c'], 'a = b = c ='),
];

/** `kept` is the structure that the step is handed: an earlier step's if there is one, else the source's. */
export type Start = 'given' | 'kept' | 'relaxed';

export const START_FLAGS: Flag<{ start: Start; ofCell?: true }>[] = [
  {
    phrases: `unrelaxed | unoptimised | as (given|provided|supplied|is|it is) | before (relaxation|relaxing)
      | (experimental|measured|literature|published|original) ${STRUCTURE} | at given ${STRUCTURE}`,
    meaning: 'the structure as given, not relaxed',
    sets: { start: 'given' },
  },
  {
    phrases: `(experimental|measured|literature|published|original) (${LATTICE_CONSTANT}|lattice|[unit] cell|volume)
      | at given ${LATTICE_CONSTANT}`,
    meaning: 'the cell as given, not relaxed',
    sets: { start: 'given', ofCell: true },
  },
  {
    phrases: `relaxation free | (no|without) further (relaxation|relaxing|optimisation) | (fixed|frozen) ${STRUCTURE}
      | ${KEEPING} ${STRUCTURE} (fixed|frozen|unchanged)`,
    meaning: 'no relaxation in this step',
    sets: { start: 'kept' },
  },
  {
    phrases: `[fully] (relaxed|optimised) | (at|using|on|from|with) [its|their|this|that] (equilibrium|relaxed|optimised) (${STRUCTURE}|${LATTICE_CONSTANT}|volume|cell)
      | at equilibrium`,
    meaning: 'the relaxed structure',
    sets: { start: 'relaxed' },
    opposite: 'unrelaxed',
  },
];
