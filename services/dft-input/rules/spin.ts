import { compositionOf, formatFormula, reduced } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import type { Situation } from '#lib/tasks/dft-input.ts';
import type { Pseudopotential } from '../pseudopotentials.ts';
import { isMetal } from './chemistry.ts';
import { AS_REQUESTED, type Ruling } from './rule.ts';

/** Starting moments in μB: near high spin, because an SCF falls to a lower moment more readily than it climbs. */
const MAGNETIC: Record<string, number> = {
  V: 3,
  Cr: 4,
  Mn: 5,
  Fe: 4,
  Co: 3,
  Ni: 2,
  Ce: 1,
  Pr: 2,
  Nd: 3,
  Pm: 4,
  Sm: 6,
  Eu: 7,
  Gd: 7,
  Tb: 6,
  Dy: 5,
  Ho: 4,
  Er: 3,
  Tm: 2,
  Yb: 1,
};

/** These can keep unpaired d electrons once a non-metal has taken some. */
const MAGNETIC_AS_IONS = 'Ti Cu Nb Mo Tc Ru Rh Pd Ag Ta W Re Os Ir Pt'.split(' ');

/** The starting magnetisation of each element as a fraction of its valence charge, or nothing for no spin. */
export function spin(
  { structure, known, method, purpose }: Situation,
  pseudopotentials: Pseudopotential[],
  electrons: number,
): Ruling<Record<string, number> | undefined> {
  const elements = pseudopotentials.map(({ element }) => element);
  const ionic = !elements.every(isMetal);
  const momentOf = (element: string) => MAGNETIC[element] ?? (ionic && MAGNETIC_AS_IONS.includes(element) ? 1 : 0);
  const magnetic = elements.filter(momentOf);

  const unpolarised = (reason: string) => ({ value: undefined, shown: 'unpolarised', reason });
  const polarised = (reason: string) => {
    const moments = pseudopotentials.map((pseudo) => ({
      ...pseudo,
      moment: magnetic.length > 0 ? momentOf(pseudo.element) : 0.5,
    }));
    // From 1 upwards, pw.x would read every value as a moment instead of a fraction.
    const fractions = moments.map(({ element, moment, valence }) => [
      element,
      Math.min(0.9, Number((moment / valence).toFixed(3))),
    ]);
    const starts = moments.filter(({ moment }) => moment).map(({ element, moment }) => `${element} ${moment} μB`);
    return { value: Object.fromEntries(fractions), shown: `ferromagnetic start (${starts.join(', ')})`, reason };
  };

  if (method.spin === 'none') return unpolarised(AS_REQUESTED);
  if (method.spin === 'ferromagnetic') return polarised(AS_REQUESTED);
  const free = purpose === 'magnetization' || method.spin === 'polarised';
  const asked = 'Spin or a moment was asked for, so the calculation is free to find one.';
  if (known.magnetism === 'none' && free) return polarised(asked);
  if (known.magnetism === 'none') return unpolarised('The material is known to be non-magnetic.');
  if (known.magnetism === 'ferromagnetic') return polarised('The material is a known ferromagnet.');
  if (known.magnetism) {
    throw new Rejection(
      `${formatFormula(reduced(compositionOf(structure)))} is ${known.magnetism}, and Solido sets up only ferromagnetic order, which would give the wrong state. ` +
        'Do you want it "ferromagnetic" or "non-magnetic" all the same, or with the machine-learned potential?',
    );
  }
  if (magnetic.length > 0) return polarised(`${magnetic.join(' and ')} can carry a moment.`);
  if (ionic && electrons % 2 !== 0) return polarised('The cell has an unpaired electron.');
  return free ? polarised(asked) : unpolarised('None of its elements carries a moment.');
}
