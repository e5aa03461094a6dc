import { z } from 'zod';
import { elementOf } from '../crystal/elements.ts';
import { elementsOf, Site, Structure } from '../crystal/structure.ts';
import { Vec3 } from '../crystal/vector.ts';
import { defined } from '../errors.ts';
import { FileRef } from '../store/file-store.ts';
import { KMesh } from '../study/method.ts';

/** Where a run keeps its files, relative to its own folder. */
export const RUN_LAYOUT = { prefix: 'pw', outdir: 'out', pseudoDir: 'pseudo', saveDir: 'out/pw.save' } as const;

export const Namelist = z.record(
  z.string().regex(/^[a-z]\w*(\(\d+(,\d+)*\))?$/i),
  z.union([z.string(), z.number(), z.boolean()]),
);
export type Namelist = z.infer<typeof Namelist>;

export const PseudoFile = z.object({ name: z.string().regex(/^\w[\w.+-]*$/), ref: FileRef });

export const KPoints = z.union([
  z.object({ mesh: KMesh, shifted: z.boolean() }),
  /** In fractions of the reciprocal vectors. */
  z.object({ list: z.array(Vec3).min(1) }),
]);
export type KPoints = z.infer<typeof KPoints>;

/** A pw.x input. Namelist values are in pw.x's own units. There is one species for each element, in order of appearance. */
export const PwInput = z.object({
  control: Namelist,
  system: Namelist,
  electrons: Namelist,
  ions: Namelist.optional(),
  cell: Namelist.optional(),
  /** Without labels, which would give one crystal a key for each way of naming its atoms. */
  structure: Structure.extend({ sites: z.array(Site.omit({ label: true })).min(1) }),
  pseudopotentials: z.record(z.string(), PseudoFile),
  kPoints: KPoints,
  /** U in eV, by manifold: "Fe-3d". */
  hubbard: z.record(z.string().regex(/^\w+-\d[spdf]$/), z.number()).optional(),
});
export type PwInput = z.infer<typeof PwInput>;

function fortranValue(value: Namelist[string]): string {
  if (typeof value === 'boolean') return value ? '.true.' : '.false.';
  if (typeof value === 'string') return `'${value.replaceAll("'", "''").replace(/\p{Cc}/gu, ' ')}'`;
  const rounded = Number(value.toPrecision(10));
  return rounded !== 0 && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : String(rounded);
}

export function writeNamelist(name: string, values: Namelist): string {
  const lines = Object.entries(values).map(([key, value]) => `  ${key} = ${fortranValue(value)}`);
  return [`&${name}`, ...lines, '/\n'].join('\n');
}

const row = (vector: Vec3) => vector.map((x) => x.toFixed(12).padStart(18)).join('');

function kPointsCard(kPoints: KPoints): string[] {
  if ('list' in kPoints)
    return ['K_POINTS crystal', `${kPoints.list.length}`, ...kPoints.list.map((k) => `${row(k)} 1`)];
  const offsets = kPoints.mesh.map(() => Number(kPoints.shifted));
  return ['K_POINTS automatic', `  ${[...kPoints.mesh, ...offsets].join(' ')}`];
}

/** The positions, k-points and cell. `names` are the species of the atoms, where those are not their elements. */
export function geometryCards({ lattice, sites }: Structure, kPoints: KPoints, names: string[] = []): string[] {
  return [
    'ATOMIC_POSITIONS crystal',
    ...sites.map(({ element, position, fixed }, atom) => {
      const movable = fixed?.map((isFixed) => (isFixed ? ' 0' : ' 1')).join('') ?? '';
      return `  ${(names[atom] ?? element).padEnd(2)}${row(position)}${movable}`;
    }),
    ...kPointsCard(kPoints),
    'CELL_PARAMETERS angstrom',
    ...lattice.map(row),
  ];
}

export function writePwInput(input: PwInput): string {
  const { structure, hubbard } = input;
  const elements = elementsOf(structure);
  const { prefix, outdir, pseudoDir } = RUN_LAYOUT;
  const namelists = {
    CONTROL: { ...input.control, prefix, outdir: `./${outdir}`, pseudo_dir: `./${pseudoDir}` },
    SYSTEM: { ibrav: 0, nat: structure.sites.length, ntyp: elements.length, ...input.system },
    ELECTRONS: input.electrons,
    IONS: input.ions,
    CELL: input.cell,
  };
  const cards = [
    'ATOMIC_SPECIES',
    ...elements.map(
      (symbol) => `  ${symbol} ${elementOf(symbol).mass} ${defined(input.pseudopotentials[symbol]).name}`,
    ),
    ...geometryCards(structure, input.kPoints),
    ...(hubbard
      ? ['HUBBARD (ortho-atomic)', ...Object.entries(hubbard).map(([manifold, u]) => `U ${manifold} ${u}`)]
      : []),
  ];
  const head = Object.entries(namelists).map(([name, values]) => (values ? writeNamelist(name, values) : ''));
  return `${head.join('')}${cards.join('\n')}\n`;
}
