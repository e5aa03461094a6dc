import { latticeFrom } from '../crystal/lattice.ts';
import { type Mat3, multiply, scale, triple } from '../crystal/vector.ts';
import { Rejection } from '../errors.ts';

/** What celldm(2) to celldm(6) can stand for: two ratios to a, and the cosines of the angles between axes. */
export type Shape = 'b' | 'c' | 'cosAB' | 'cosAC' | 'cosBC';

interface Bravais {
  /** Those that are free, each with its index in celldm. */
  shape: Partial<Record<Shape, number>>;
  /** Twice the cell vectors, in fractions of the conventional ones. */
  doubled?: Mat3;
}

const [TETRAGONAL, ORTHORHOMBIC] = [{ c: 3 }, { b: 2, c: 3 }];
const [UNIQUE_C, UNIQUE_B] = [
  { ...ORTHORHOMBIC, cosAB: 4 },
  { ...ORTHORHOMBIC, cosAC: 5 },
];

// biome-ignore format: one lattice to a line
/** By ibrav, as in https://www.quantum-espresso.org/Doc/INPUT_PW.html. The axes of -13 are those since QE 6.5. */
const LATTICES: Record<string, Bravais> = {
  '1': { shape: {} },
  '2': { shape: {}, doubled: [[-1, 0, 1], [0, 1, 1], [-1, 1, 0]] },
  '3': { shape: {}, doubled: [[1, 1, 1], [-1, 1, 1], [-1, -1, 1]] },
  '-3': { shape: {}, doubled: [[-1, 1, 1], [1, -1, 1], [1, 1, -1]] },
  '4': { shape: TETRAGONAL },
  '5': { shape: { cosAB: 4 } },
  '-5': { shape: { cosAB: 4 } },
  '6': { shape: TETRAGONAL },
  '7': { shape: TETRAGONAL, doubled: [[1, -1, 1], [1, 1, 1], [-1, -1, 1]] },
  '8': { shape: ORTHORHOMBIC },
  '9': { shape: ORTHORHOMBIC, doubled: [[1, 1, 0], [-1, 1, 0], [0, 0, 2]] },
  '-9': { shape: ORTHORHOMBIC, doubled: [[1, -1, 0], [1, 1, 0], [0, 0, 2]] },
  '91': { shape: ORTHORHOMBIC, doubled: [[2, 0, 0], [0, 1, -1], [0, 1, 1]] },
  '10': { shape: ORTHORHOMBIC, doubled: [[1, 0, 1], [1, 1, 0], [0, 1, 1]] },
  '11': { shape: ORTHORHOMBIC, doubled: [[1, 1, 1], [-1, 1, 1], [-1, -1, 1]] },
  '12': { shape: UNIQUE_C },
  '-12': { shape: UNIQUE_B },
  '13': { shape: UNIQUE_C, doubled: [[1, 0, -1], [0, 2, 0], [1, 0, 1]] },
  '-13': { shape: UNIQUE_B, doubled: [[1, 1, 0], [-1, 1, 0], [0, 0, 2]] },
  '14': { shape: { ...ORTHORHOMBIC, cosBC: 4, cosAC: 5, cosAB: 6 } },
};

/** Three unit vectors about z, or about (1, 1, 1), with the given cosine between each two. */
function rhombohedron(cosine: number, isAboutZ: boolean): Mat3 {
  const [x, y, z] = [Math.sqrt((1 - cosine) / 2), Math.sqrt((1 - cosine) / 6), Math.sqrt((1 + 2 * cosine) / 3)];
  if (!isAboutZ) return triple((i) => triple((j) => (z + (i === j ? -2 : 1) * Math.SQRT2 * y) / Math.sqrt(3)));
  return [
    [x, -y, z],
    [0, 2 * y, z],
    [-x, -y, z],
  ];
}

/** pw.x's cell and the conventional one, in units of a. `given` is asked for each parameter that the lattice has. */
export function bravaisLattice(
  ibrav: number,
  given: (name: Shape, celldmIndex: number) => number,
): { cell: Mat3; conventional: Mat3 } {
  const bravais = LATTICES[ibrav];
  if (!bravais) throw new Rejection(`ibrav = ${ibrav} is not a lattice that pw.x knows. Correct it.`);
  const { shape, doubled } = bravais;
  const value = (name: Shape, otherwise: number) => (shape[name] ? given(name, shape[name]) : otherwise);
  const angle = (name: Shape, otherwise = 0) => (Math.acos(value(name, otherwise)) * 180) / Math.PI;
  const conventional =
    Math.abs(ibrav) === 5
      ? rhombohedron(value('cosAB', 0), ibrav > 0)
      : latticeFrom({
          a: 1,
          b: value('b', 1),
          c: value('c', 1),
          alpha: angle('cosBC'),
          beta: angle('cosAC'),
          gamma: angle('cosAB', ibrav === 4 ? -0.5 : 0),
        });
  const halves = doubled && triple((i) => scale(doubled[i], 0.5));
  return { cell: halves ? multiply(halves, conventional) : conventional, conventional };
}
