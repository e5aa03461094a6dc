import type { Character } from '#lib/study/material.ts';
import type { Method } from '#lib/study/method.ts';
import { PROTOCOLS } from '../protocols.ts';
import { AS_REQUESTED, type Ruling } from './rule.ts';

const NAMES = {
  'marzari-vanderbilt': 'Marzari-Vanderbilt smearing [@marzari-vanderbilt]',
  'methfessel-paxton': 'Methfessel-Paxton smearing [@methfessel-paxton]',
  'fermi-dirac': 'Fermi-Dirac smearing',
  gaussian: 'Gaussian smearing',
};

/** In Ry: it leaves occupations whole across any gap above about 0.3 eV. */
const NARROW = 0.005;

export function smearing(
  method: Method,
  character: Character,
): Ruling<{ smearing: string; degauss: number; phrase: string }> {
  const metal = character === 'metal';
  const kind = method.smearing ?? (metal ? 'marzari-vanderbilt' : 'gaussian');
  const degauss = method.degauss ?? (metal ? PROTOCOLS[method.protocol].degauss : NARROW);
  const reason = metal
    ? 'Cold smearing lets a metal converge on a finite mesh, with little error in the energy.'
    : 'Too narrow to touch a gap, which wide smearing would; yet a metal would still converge, and be noticed.';
  return {
    value: { smearing: kind, degauss, phrase: `${NAMES[kind]} of ${Number(degauss.toPrecision(3))} Ry` },
    shown: `${kind}, ${Number(degauss.toPrecision(3))} Ry`,
    reason: method.smearing || method.degauss ? AS_REQUESTED : reason,
  };
}
