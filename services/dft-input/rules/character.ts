import { elementsOf } from '#lib/crystal/structure.ts';
import type { Character } from '#lib/study/material.ts';
import type { Situation } from '#lib/tasks/dft-input.ts';
import { isMetal } from './chemistry.ts';
import type { Ruling } from './rule.ts';

/** Metal or insulator. It is a guess, which the result is checked against. */
export function character({ structure, known, observed }: Situation, electrons: number): Ruling<Character> {
  const ruling = (value: Character, reason: string) => ({ value, shown: value, reason });
  if (observed) return ruling(observed, 'A first calculation showed this against the guess, and was repeated.');
  if (known.character) return ruling(known.character, 'Known for this material, and checked against the result.');
  if (elementsOf(structure).every(isMetal))
    return ruling('metal', 'It has only metallic elements; checked against the result.');
  if (electrons % 2 !== 0)
    return ruling('metal', 'The cell has an odd number of electrons; checked against the result.');
  return ruling('insulator', 'It has a non-metal and an even number of electrons; checked against the result.');
}
