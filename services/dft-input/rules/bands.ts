import type { Character } from '#lib/study/material.ts';
import type { Ruling } from './rule.ts';

/** `moment` is the starting moment of the cell in μB, half of which adds to the majority spin's filled bands. */
export function bandCount(electrons: number, moment: number, character: Character): Ruling<number> {
  const filled = Math.ceil((electrons + moment) / 2);
  const metal = character === 'metal';
  const empty = metal ? Math.max(4, Math.ceil(0.2 * filled)) : Math.max(1, Math.ceil(0.1 * filled));
  const reason = metal
    ? 'Enough for the smearing to die out, which is checked.'
    : 'Enough to see the gap above the filled ones; each further band only costs time.';
  return { value: filled + empty, shown: `${filled + empty}, of which ${empty} empty`, reason };
}
