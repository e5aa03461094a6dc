import { volumeOf } from '#lib/crystal/lattice.ts';
import { type Structure, withVolume } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import type { Check } from '#lib/study/result.ts';
import type { Point } from '../lab/calculator.ts';
import type { Lab } from '../lab/lab.ts';
import { forcesConverged, residualStress, SLACK } from './mechanics.ts';

const MOST_ROUNDS = 4;

export interface Relaxation {
  cell: boolean;
  pressure?: number;
  forceThreshold?: number;
}

/** Relaxes the material. Every recipe does it through here, so that steps which need the same relaxation share it. */
export async function relaxMaterial(lab: Lab, { cell, pressure = 0, forceThreshold }: Relaxation): Promise<Point> {
  if (cell) refuseVacuum(lab);
  const order = { freedom: cell ? 'cell' : 'positions', pressureGPa: pressure } as const;
  const setup = { purpose: cell ? 'stress' : 'energy', forceThreshold, stage: 'relaxation' } as const;
  if (cell) lab.notes.conditions = pressure ? { pressureGPa: pressure } : undefined;
  let start = await lab.preRelax(order);
  let near: Point | undefined;

  for (let round = 1; ; round++) {
    const calculator = await lab.calculator(start, setup);
    const point = await calculator.run(start, { ...order, near, label: round === 1 ? 'relax' : `relax-${round}` });
    const { forceEvPerAngstrom, stressGPa } = calculator.thresholds;
    const checks = [
      forcesConverged([point], forceEvPerAngstrom),
      ...(cell ? [stressConverged(point, pressure, stressGPa)] : []),
    ];

    // The basis and the mesh were made for the cell that the relaxation started from.
    const settled = checks.every(({ passed }) => passed) && !(await outgrewMesh(lab, start, point.structure));
    if (settled || round === MOST_ROUNDS) {
      const forces = `every force component was below ${forceEvPerAngstrom} eV/Å`;
      lab.notes.describe(
        cell
          ? `The cell and the positions were relaxed, keeping the space group, until ${forces} and the stress was within ${stressGPa} GPa of ${pressure ? `a pressure of ${pressure} GPa` : 'zero'}.`
          : `The positions were relaxed in the fixed cell, keeping the space group, until ${forces}.`,
      );
      lab.notes.checkAtEnd(() => checks);
      return point;
    }
    [start, near] = [point.structure, point];
  }
}

export const holdsCell = ({ material }: Lab): boolean => material.hasVacuum || Boolean(material.strained);

export function refuseVacuum({ material }: Lab): void {
  if (!material.hasVacuum) return;
  throw new Rejection(
    `${material.name} has vacuum in its cell, so it has no lattice or volume to vary. Do you want only its positions relaxed?`,
  );
}

function stressConverged(point: Point, pressure: number, threshold: number): Check {
  const [stress, limit] = [residualStress(point, pressure), SLACK * threshold];
  return {
    name: 'stress-converged',
    passed: stress <= limit,
    detail: `The stress left in the final cell is ${stress.toFixed(3)} GPa, against a limit of ${limit} GPa.`,
  };
}

/** One division more can come from rounding alone, so the cell must also have shrunk noticeably. */
async function outgrewMesh(lab: Lab, start: Structure, end: Structure): Promise<boolean> {
  if (lab.method.engine !== 'dft') return false;
  const meshOf = async (structure: Structure) => (await lab.settingsFor(structure)).kPoints.mesh;
  const [used, needed] = await Promise.all([meshOf(start), meshOf(withVolume(end, 1.15 * volumeOf(end.lattice)))]);
  return needed.some((divisions, axis) => divisions > (used[axis] ?? 0));
}

type Geometry = 'relaxed' | 'as-given';

export function relaxesFirst(
  { followsStep, material }: Pick<Lab, 'followsStep' | 'material'>,
  asked: Geometry | undefined,
  usual: Geometry,
): boolean {
  if (asked) return asked === 'relaxed';
  if (material.latticeGuessed) return true;
  return usual === 'relaxed' && (material.freshlyBuilt || !(followsStep || material.latticeGiven));
}

/** The structure that a property is calculated for, and the calculation that it came from if it was relaxed. */
export async function startingPoint(
  lab: Lab,
  asked: Geometry | undefined,
  usual: Geometry,
): Promise<{ structure: Structure; near?: Point }> {
  if (relaxesFirst(lab, asked, usual)) {
    // Unless told otherwise, a defect keeps the cell that it was built with.
    const near = await relaxMaterial(lab, {
      cell: !holdsCell(lab) && (!lab.material.freshlyBuilt || asked !== undefined),
    });
    return { structure: near.structure, near };
  }
  if (lab.material.latticeGuessed) {
    throw new Rejection(
      `${lab.material.name} was built on a prototype, so its lattice is only a guess. Can it be relaxed, or can you give its lattice?`,
    );
  }
  if (lab.method.preRelax && !lab.followsStep) {
    if (asked === 'as-given')
      throw new Rejection('The structure is to be both pre-relaxed and used as given. Which do you want?');
    return { structure: await lab.preRelax({ freedom: 'cell', needed: true }) };
  }
  if (!lab.followsStep || lab.material.freshlyBuilt)
    lab.notes.describe('The structure was used as given, without relaxation.');
  return { structure: lab.material.structure };
}

/** In SCF calculations. */
export const relaxationEffort = ({ material: { symmetry } }: Pick<Lab, 'material'>): number =>
  4 + 1.5 * Math.sqrt(symmetry.freeCoordinates + symmetry.freeStrains);
