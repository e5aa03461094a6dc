import { ANGSTROM_PER_BOHR, EV_PER_HARTREE, EV_PER_RYDBERG, KBAR_PER_GPA } from '#lib/units.ts';
import { Lexicon } from './lexicon.ts';

const ANGSTROM = '(Å|angstrom|ångström|ångstrom|ang|angs)';
const BOHR = '(bohr|au|a.u.)';
const RYDBERG = '(ry|ryd|rydberg)';
const HARTREE = '(ha|hartree)';
const EV = '(ev|electronvolt|electron volt)';
const PER = '(/|per)';
const inverse = (length: string) => `${PER} ${length} | inverse ${length} | ${length} (^ -1|^ { -1 }|-1|1)`;

/** What each unit measures, its size in Solido's own units, and how it is written. */
const UNITS = {
  eV: ['energy', 1, EV],
  meV: ['energy', 1e-3, 'mev'],
  Ry: ['energy', EV_PER_RYDBERG, RYDBERG],
  mRy: ['energy', EV_PER_RYDBERG / 1000, 'mry'],
  Ha: ['energy', EV_PER_HARTREE, HARTREE],
  'eV/atom': ['energy per atom', 1, `${EV} ${PER} atom`],
  'meV/atom': ['energy per atom', 1e-3, `mev ${PER} (atom|at)`],
  'Ry/atom': ['energy per atom', EV_PER_RYDBERG, `${RYDBERG} ${PER} atom`],
  'mRy/atom': ['energy per atom', EV_PER_RYDBERG / 1000, `mry ${PER} atom`],
  'Ha/atom': ['energy per atom', EV_PER_HARTREE, `${HARTREE} ${PER} atom`],
  'kJ/mol': ['molar energy', 1, `kj ${PER} mol`],
  'kcal/mol': ['molar energy', 4.184, `kcal ${PER} mol`],
  Å: ['length', 1, ANGSTROM],
  bohr: ['length', ANGSTROM_PER_BOHR, 'bohr | a.u. | atomic unit'],
  nm: ['length', 10, 'nm | nanometer | nanometre'],
  pm: ['length', 0.01, 'pm | picometer | picometre'],
  'Å^3': ['volume', 1, `(${ANGSTROM} ^ 3|Å3|cubic ${ANGSTROM}) [${PER} atom]`],
  'g/cm^3': ['density', 1, `(g|gram) ${PER} (cm ^ 3|cm3|cc|cubic (centimetre|centimeter)) | g cm (^ -3|-3|3)`],
  '1/Å': ['inverse length', 1, inverse(`(${ANGSTROM}|A)`)],
  '1/bohr': ['inverse length', 1 / ANGSTROM_PER_BOHR, inverse(BOHR)],
  'eV/Å': ['force', 1, `${EV} ${PER} (${ANGSTROM}|A)`],
  'meV/Å': ['force', 1e-3, `mev ${PER} (${ANGSTROM}|A)`],
  'Ry/bohr': ['force', EV_PER_RYDBERG / ANGSTROM_PER_BOHR, `${RYDBERG} ${PER} ${BOHR}`],
  'Ha/bohr': ['force', EV_PER_HARTREE / ANGSTROM_PER_BOHR, `${HARTREE} ${PER} ${BOHR}`],
  GPa: ['pressure', 1, 'gpa | gigapascal'],
  MPa: ['pressure', 1e-3, 'mpa | megapascal'],
  kbar: ['pressure', 1 / KBAR_PER_GPA, 'kbar | kilobar'],
  atm: ['pressure', 1.01325e-4, 'atm'],
  K: ['temperature', 1, 'kelvin'],
  '°C': ['Celsius temperature', 1, '° c | celsius | degree (c|celsius)'],
  '°': ['angle', 1, '° | degree | deg'],
  μB: ['moment', 1, `(μB|μ B|mu B|muB|bohr magneton) [${PER} (atom|cell)]`],
  '%': ['percentage', 1, '% | percent | per cent'],
  V0: ['percentage', 100, ''],
  mesh: ['mesh', 1, ''],
  count: ['count', 1, ''],
} as const satisfies Record<string, [string, number, string]>;

export type Unit = keyof typeof UNITS;

export const UNIT_PHRASES = (Object.keys(UNITS) as Unit[]).map((unit) => ({ unit, phrases: UNITS[unit][2] }));

/** After a number, letters that are otherwise elements or English are units too. */
export const UNITS_AFTER_NUMBER = new Lexicon<Unit>()
  .add('A', 'Å')
  .add('K', 'K')
  .add('[times|×] v0 | times [equilibrium] volume', 'V0')
  .add(`1 / (${ANGSTROM}|A)`, '1/Å')
  .add(`1 / ${BOHR}`, '1/bohr');
for (const { unit, phrases } of UNIT_PHRASES) UNITS_AFTER_NUMBER.add(phrases, unit);

export function sameDimension(a: Unit, b: Unit): boolean {
  return UNITS[a][0] === UNITS[b][0];
}

/** Six significant figures hide the noise of a conversion, and keep all that anybody types. */
export function convert(value: number, from: Unit, to: Unit): number {
  return from === to ? value : Number(((value * UNITS[from][1]) / UNITS[to][1]).toPrecision(6));
}
