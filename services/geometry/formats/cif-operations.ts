import { type Operation, operate, parseFraction, wrapped } from '#lib/crystal/operations.ts';
import { determinant, multiply, transpose, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { CifBlock } from './cif-block.ts';
import type { MagneticOperation } from './cif-moments.ts';

const MAX_OPERATIONS = 3072;

/** Reads "-y, x-y, z+1/2". */
export function parseOperation(text: string): Operation {
  const malformed = () => new Rejection(`"${text}" is not a symmetry operation. Write it like -y, x-y, z+1/2.`);
  const parts = text.toLowerCase().replace(/\s/g, '').split(',');
  if (parts.length !== 3) throw malformed();
  const translation: Vec3 = [0, 0, 0];
  const rows = triple((axis) => {
    const row: Vec3 = [0, 0, 0];
    for (const term of defined(parts[axis]).split(/(?=[+-])/)) {
      const [, sign, amount, letter] = term.match(/^([+-]?)([\d.]+(?:\/\d+)?)?\*?([xyz])?$/) ?? [];
      const value = (sign === '-' ? -1 : 1) * parseFraction(amount ?? '1');
      if (!(amount || letter) || !Number.isFinite(value)) throw malformed();
      if (letter) row[letter === 'x' ? 0 : letter === 'y' ? 1 : 2] += value;
      else translation[axis] += value;
    }
    return row;
  });
  if (Math.abs(determinant(rows)) !== 1) throw malformed();
  // 0.3333 means a third.
  const exact = (value: number) =>
    Math.abs(value * 24 - Math.round(value * 24)) < 0.01 ? Math.round(value * 24) / 24 : value;
  return { rotation: transpose(rows), translation: triple((i) => exact(translation[i])) };
}

/** Whether each product of two operations is among them. A list with lines missing fails this. */
function isGroup(operations: Operation[]): boolean {
  const keyOf = ({ rotation, translation }: Operation) =>
    `${rotation} ${wrapped(translation).map((entry) => Math.round(entry * 2400))}`;
  const listed = new Set(operations.map(keyOf));
  // The products of the centrings and of one operation for each rotation reach all the others.
  const byRotation = Map.groupBy(operations, ({ rotation }) => rotation.join());
  const factors = [...byRotation].flatMap(([key, kind]) => (key === '1,0,0,0,1,0,0,0,1' ? kind : kind.slice(0, 1)));
  return (
    new Set([...byRotation.values()].map((kind) => new Set(kind.map(keyOf)).size)).size <= 1 &&
    factors.every((a) => factors.every((b) => listed.has(keyOf(product(a, b)))))
  );
}

/** The operation that does one after the other. */
const product = (a: MagneticOperation, b: MagneticOperation): MagneticOperation => ({
  rotation: multiply(a.rotation, b.rotation),
  translation: operate(b, a.translation),
  time: (a.time ?? 1) * (b.time ?? 1),
});

function checkCount(count: number): void {
  if (count > MAX_OPERATIONS)
    throw new Rejection(`It lists more than the limit of ${MAX_OPERATIONS} symmetry operations. Export it in P1.`);
}

function wholeGroup<T extends Operation>(operations: T[]): T[] {
  if (isGroup(operations)) return operations;
  throw new Rejection('Its symmetry operations do not form a group, so some are missing or mistyped. Export it again.');
}

export function listedOperations(block: CifBlock): Operation[] {
  const texts = block.column('_space_group_symop_operation_xyz', '_symmetry_equiv_pos_as_xyz');
  checkCount(texts.length);
  return wholeGroup([...new Set(texts)].map(parseOperation));
}

/** Reads "-x, y+1/2, -z, -1". Jana writes m and -m for the last part. */
function parseMagnetic(text: string): MagneticOperation {
  const [, spatial = '', sign] = text.replace(/\s/g, '').match(/^(.*),([+-]?)[1m]$/i) ?? [];
  if (!spatial) throw new Rejection(`"${text}" is not a magnetic operation. Write it like -x, y+1/2, -z, -1.`);
  return { ...parseOperation(spatial), time: sign === '-' ? -1 : 1 };
}

/** Each listed magnetic operation with each centring. */
export function magneticOperations(block: CifBlock): MagneticOperation[] {
  const listed = (kind: string) => block.column(`_space_group_symop_magn_${kind}_xyz`);
  const [operations, centrings] = [listed('operation'), listed('centering')];
  if (centrings.length === 0) centrings.push('x,y,z,+1');
  checkCount(operations.length * centrings.length);
  const shifts = centrings.map(parseMagnetic);
  return wholeGroup(operations.map(parseMagnetic).flatMap((each) => shifts.map((shift) => product(each, shift))));
}
