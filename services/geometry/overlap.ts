import { findOverlap } from '#lib/crystal/contacts.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';

/** `subject` names the structure and `remedy` says what to do. Atoms go by their labels, or else by number. */
export function refuseOverlap(
  structure: Structure,
  subject: string,
  remedy: string,
  labels: (string | undefined)[] = [],
): void {
  const overlap = findOverlap(structure);
  if (!overlap) return;
  const { first, second, distance } = overlap;
  const nameOf = (index: number) => `atom ${index + 1} (${labels[index] ?? structure.sites[index]?.element})`;
  const other = first === second ? 'its own periodic image' : nameOf(second);
  throw new Rejection(
    `Atoms overlap in ${subject}: ${nameOf(first)} and ${other} are ${distance.toFixed(3)} Å apart. ${remedy}`,
  );
}
