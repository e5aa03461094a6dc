import type { Character } from '#lib/study/material.ts';
import type { GroundState } from '#lib/tasks/analyzer.ts';
import type { Situation } from '#lib/tasks/dft-input.ts';

/** In eV. Below this, narrow smearing starts to move electrons across the gap. */
export const NARROWEST_GAP = 0.05;

/** In eV. A finite mesh shows a small gap in many a metal, but not one this wide. */
const CERTAIN_GAP = 0.5;

/** Ends an attempt whose settings were made for the other kind of material. */
export class WrongCharacter extends Error {
  readonly guessed: Character;
  readonly observed: Character;

  constructor(guessed: Character, observed: Character) {
    super(
      `The material was taken for ${guessed === 'metal' ? 'a metal, but has a gap' : 'an insulator, but has no gap'}. Starting again with settings to match.`,
    );
    this.guessed = guessed;
    this.observed = observed;
  }
}

/** Settings for a metal are safe for anything, so a material that has once shown itself metallic stays one. */
export function confirmCharacter(
  guessed: Character,
  { meshGap }: GroundState,
  { known, observed, method }: Situation,
): void {
  if (guessed === 'insulator' && meshGap < NARROWEST_GAP) throw new WrongCharacter(guessed, 'metal');
  const open = !observed && !known.character && !method.kMesh && !method.kSpacing;
  if (guessed === 'metal' && open && meshGap > CERTAIN_GAP) throw new WrongCharacter(guessed, 'insulator');
}
