import { findOverlap } from '#lib/crystal/contacts.ts';
import { volumeOf } from '#lib/crystal/lattice.ts';
import { type Structure, withVolume } from '#lib/crystal/structure.ts';
import { diagonal } from '#lib/crystal/supercell.ts';
import { determinant, inverse, type Mat3, multiply, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined, Rejection } from '#lib/errors.ts';
import type { OptionsOf } from '#lib/study/operations.ts';
import type { Built } from '#lib/tasks/building.ts';
import { conventionalAxes } from './axes.ts';
import { isKeptAsGiven } from './cells.ts';

const signed = (percent: number) => `${percent < 0 ? '' : '+'}${Number(percent.toFixed(3))}`;

const deformed = ({ lattice, sites }: Structure, gradient: Mat3): Structure => ({
  lattice: multiply(lattice, gradient),
  sites,
});

function byVolume(given: Structure, percent: number): Built {
  return {
    name: `volume${signed(percent)}`,
    structure: withVolume(given, volumeOf(given.lattice) * (1 + percent / 100)),
    description: `The volume is changed by ${signed(percent)}%, equally in all directions.`,
  };
}

function byAxes(given: Structure, percents: Vec3): Built {
  const axes = conventionalAxes(given);
  const stretched = multiply(diagonal(triple((i) => 1 + percents[i] / 100)), axes);
  const [a, b, c] = percents.map(signed);
  return {
    name: `a${a}_b${b}_c${c}`,
    structure: deformed(given, multiply(inverse(axes), stretched)),
    description: `The ${isKeptAsGiven(given) ? 'given' : 'conventional'} cell's a, b and c are changed by ${a}%, ${b}% and ${c}%, at constant angles.`,
  };
}

function byTensor(given: Structure, tensor: Mat3): Built {
  const gradient = triple((i) => triple((j) => Number(i === j) + tensor[i][j] / 100));
  // Sylvester's criterion: every principal stretch is positive.
  if (determinant(gradient) < 1e-6 || gradient[0][0] * gradient[1][1] <= gradient[0][1] ** 2) {
    throw new Rejection('That strain tensor flattens the cell or turns it inside out. Its entries are in per cent.');
  }
  return {
    name: 'strained',
    structure: deformed(given, gradient),
    description: `The Cartesian strain ${JSON.stringify(tensor)}% is applied, which changes the volume by ${signed(100 * (determinant(gradient) - 1))}%.`,
  };
}

/** Fractional coordinates stay. So do moments, since a strain does not turn the crystal. */
export function buildStrain(given: Structure, { volume, axes, tensor }: OptionsOf<'strain'>): Built[] {
  const built = axes ? byAxes(given, axes) : tensor ? byTensor(given, tensor) : byVolume(given, defined(volume));
  const overlap = findOverlap(built.structure);
  if (overlap) {
    throw new Rejection(
      `That strain brings two atoms within ${overlap.distance.toFixed(2)} Å, closer than any bond. Use a smaller one; strains are in per cent.`,
    );
  }
  return [built];
}
