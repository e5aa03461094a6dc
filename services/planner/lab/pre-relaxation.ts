import { elementsOf, type Structure, volumePerAtom } from '#lib/crystal/structure.ts';
import { apply, norm, subtract, triple } from '#lib/crystal/vector.ts';
import { defined, Failure } from '#lib/errors.ts';
import { call } from '#lib/tasks/call.ts';
import { findSymmetry } from '#lib/tasks/geometry.ts';
import type { Freedom } from '#lib/tasks/mlip.ts';
import { mlipCalculator } from './mlip-calculator.ts';
import type { Session } from './session.ts';

/** Loading a potential takes about as long as two SCF calculations of this many core-seconds. */
const CHEAP_SCF_SECONDS = 6;

const LARGEST_VOLUME_CHANGE = 0.3;
/** In Å. */
const LARGEST_MOVE = 1;

export interface PreRelaxation {
  freedom: Freedom;
  pressureGPa?: number;
  /** Whether the result is wanted for itself, and not only to save steps of pw.x. */
  needed?: boolean;
}

/** The structure for pw.x to start from: relaxed by the potential where that pays and the result can be trusted. */
export async function preRelax(session: Session, order: PreRelaxation, scfCoreSeconds: number): Promise<Structure> {
  const { material, step, notes } = session;
  const { structure, symmetry } = material;
  const note = (value: string, reason: string) => notes.choose([{ setting: 'Pre-relaxation', value, reason }]);
  const skip = (reason: string) => {
    note('none', reason);
    return structure;
  };

  const { preRelax: requested, protocol } = step.method;
  if (requested === false) return skip('As requested.');
  if (
    !requested &&
    !order.needed &&
    !material.latticeGuessed &&
    protocol !== 'reference' &&
    symmetry.freeCoordinates === 0
  ) {
    if (order.freedom === 'positions') return skip('Symmetry fixes every position.');
    if (symmetry.freeStrains === 1 && scfCoreSeconds < CHEAP_SCF_SECONDS) {
      return skip('Symmetry leaves only the volume free, which pw.x finds sooner than a potential loads.');
    }
  }

  const mlip = await mlipCalculator(session);
  const stranger = elementsOf(structure).find((element) => !mlip.potential.elements.includes(element));
  if (stranger) return skip(`${mlip.potential.title} was not trained on ${stranger}.`);
  const reason = 'It brings the structure near the minimum at almost no cost, which saves steps of pw.x.';
  if (session.rehearsal) {
    note(mlip.name, reason);
    return structure;
  }

  const relaxed = await mlip.run(structure, { ...order, label: 'pre-relax' }).catch((error) => {
    if (error instanceof Failure && !requested) return error;
    throw error;
  });
  if (relaxed instanceof Failure) return skip(`The potential could not be run: ${relaxed.message}`);
  const doubt = relaxed.converged ? await doubtAbout(relaxed.structure, session, order) : 'did not converge';
  if (doubt) return skip(`With ${mlip.name} the relaxation ${doubt}, so pw.x started from the structure as given.`);
  note(mlip.name, reason);
  notes.describe(`The structure was pre-relaxed with ${mlip.phrase}, keeping its symmetry.`);
  return relaxed.structure;
}

async function doubtAbout(
  relaxed: Structure,
  { material, caller }: Session,
  { pressureGPa }: PreRelaxation,
): Promise<string | undefined> {
  const { structure, symmetry } = material;
  const change = volumePerAtom(relaxed) / volumePerAtom(structure) - 1;
  if (!material.latticeGuessed && Math.abs(change) > LARGEST_VOLUME_CHANGE * (pressureGPa ? 2 : 1))
    return `changed the volume by ${Math.round(100 * change)}%`;

  const moves = relaxed.sites.map(({ position }, index) => {
    const shift = subtract(position, defined(structure.sites[index]).position);
    return norm(
      apply(
        triple((i) => shift[i] - Math.round(shift[i])),
        structure.lattice,
      ),
    );
  });
  if (moves.some((move) => move > LARGEST_MOVE)) return `moved an atom by more than ${LARGEST_MOVE} Å`;

  // pw.x keeps whatever symmetry it starts with, so a distortion that the potential ironed out would never come back.
  const { spaceGroup, symbol } = await call(caller, findSymmetry, relaxed);
  return spaceGroup === symmetry.spaceGroup ? undefined : `changed the space group to ${symbol}`;
}
