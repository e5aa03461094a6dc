import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { z } from 'zod';
import { apply, dot, inverse, type Mat3, scale, triple, Vec3 } from '../crystal/vector.ts';
import { Failure } from '../errors.ts';
import { ANGSTROM_PER_BOHR, EV_PER_HARTREE, GPA_PER_EV_PER_CUBIC_ANGSTROM } from '../units.ts';

const TEXT = '#text';
const textOf = z.union([z.string(), z.object({ [TEXT]: z.string() }).transform((node) => node[TEXT])]);
const numbers = textOf.transform((text) => text.trim().split(/\s+/).map(Number)).pipe(z.array(z.number()));
const number = textOf.transform(Number).pipe(z.number());
const vector = numbers.pipe(Vec3);
const many = <T>(item: z.ZodType<T>) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));

/** The part of data-file-schema.xml that is read. It is in Hartree atomic units. */
const Document = z.object({
  exit_status: number,
  output: z.object({
    convergence_info: z.object({ scf_conv: z.object({ scf_error: number }) }).optional(),
    atomic_structure: z.object({
      alat: number,
      atomic_positions: z.object({ atom: many(vector) }),
      cell: z.object({ a1: vector, a2: vector, a3: vector }),
    }),
    magnetization: z.object({ lsda: z.string(), total: number.optional(), absolute: number.optional() }).optional(),
    total_energy: z.object({ etot: number }),
    band_structure: z.object({
      lsda: z.string(),
      nelec: number,
      fermi_energy: number.optional(),
      ks_energies: many(z.object({ k_point: vector, eigenvalues: numbers, occupations: numbers })),
    }),
    forces: numbers.optional(),
    stress: numbers.optional(),
  }),
});

export interface KPointStates {
  /** In fractions of the reciprocal vectors. */
  k: Vec3;
  /** In eV, ascending, one list for each spin channel. */
  energies: number[][];
  /** From 0 to 1. */
  occupations: number[][];
}

/** In eV, Å, GPa and μB, with stress positive under tension. */
export interface PwData {
  exitStatus: number;
  scfErrorEv: number;
  lattice: Mat3;
  /** Fractional. */
  positions: Vec3[];
  energy: number;
  forces: Vec3[] | undefined;
  stress: Mat3 | undefined;
  magnetization: { total: number; absolute: number } | undefined;
  electrons: number;
  fermiEnergy: number | undefined;
  states: KPointStates[];
}

const parser = new XMLParser({
  ignoreAttributes: (name) => name !== 'alat',
  attributeNamePrefix: '',
  removeNSPrefix: true,
  parseTagValue: false,
  stopNodes: ['*.step', '*.symmetries', '*.timing_info', 'espresso.input'],
});

const rows = (values: number[], factor: number): Vec3[] =>
  Array.from({ length: values.length / 3 }, (_, row) => scale(values.slice(3 * row, 3 * row + 3) as Vec3, factor));

export function parsePwXml(xml: string): PwData {
  // The parser itself accepts a file that was cut short.
  const parsed = XMLValidator.validate(xml) === true ? Document.safeParse(parser.parse(xml).espresso) : undefined;
  if (!parsed?.success) throw new Failure('The XML file that pw.x wrote is incomplete. Check for a full disk.');
  const { exit_status: exitStatus, output } = parsed.data;
  const { atomic_structure: atoms, band_structure: bands, magnetization } = output;

  const cellBohr: Mat3 = [atoms.cell.a1, atoms.cell.a2, atoms.cell.a3];
  const toFractional = inverse(cellBohr);
  const bySpin = (values: number[]) =>
    bands.lsda === 'true' ? [values.slice(0, values.length / 2), values.slice(values.length / 2)] : [values];
  const gigapascals = (EV_PER_HARTREE / ANGSTROM_PER_BOHR ** 3) * GPA_PER_EV_PER_CUBIC_ANGSTROM;

  return {
    exitStatus,
    scfErrorEv: (output.convergence_info?.scf_conv.scf_error ?? 0) * EV_PER_HARTREE,
    lattice: triple((i) => scale(cellBohr[i], ANGSTROM_PER_BOHR)),
    positions: atoms.atomic_positions.atom.map((position) => apply(position, toFractional)),
    energy: output.total_energy.etot * EV_PER_HARTREE,
    forces: output.forces && rows(output.forces, EV_PER_HARTREE / ANGSTROM_PER_BOHR),
    stress: output.stress && (rows(output.stress, -gigapascals) as Mat3),
    magnetization:
      magnetization?.lsda === 'true'
        ? { total: magnetization.total ?? 0, absolute: magnetization.absolute ?? 0 }
        : undefined,
    electrons: bands.nelec,
    fermiEnergy: bands.fermi_energy === undefined ? undefined : bands.fermi_energy * EV_PER_HARTREE,
    states: bands.ks_energies.map(({ k_point: k, eigenvalues, occupations }) => ({
      // k is Cartesian, in units of 2π/alat.
      k: triple((i) => dot(k, cellBohr[i]) / atoms.alat),
      energies: bySpin(eigenvalues.map((value) => value * EV_PER_HARTREE)),
      occupations: bySpin(occupations),
    })),
  };
}
