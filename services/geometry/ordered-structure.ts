import { isMagnetic, MOMENT_TOLERANCE } from '#lib/crystal/moments.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { cellComposition, declaredReadings, formulaConflict, isFull } from './contents.ts';
import type { FileStructure } from './formats/file-structure.ts';
import { refuseOverlap } from './overlap.ts';

/** The structure of a file, if it is one definite and complete arrangement of atoms, with notes on how it was read. */
export function orderedStructure(file: FileStructure, name: string): { structure: Structure; notes: string[] } {
  const partial = file.sites.find((site) => !isFull(site));
  if (partial) {
    throw new Rejection(
      `${name} has partial occupancies, such as ${partial.occupancy} for ${partial.label ?? partial.element}, and a calculation needs whole atoms. Attach an ordered model of it.`,
    );
  }

  const readings = declaredReadings(file.declared?.formula ?? '');
  const hydrogens = cellComposition(file).H ?? 0;
  const attached = file.sites.reduce((sum, site) => sum + (site.attachedHydrogens ?? 0), 0);
  const conflict = formulaConflict(file);
  if (attached > hydrogens || (conflict && hydrogens === 0 && readings[0]?.H)) {
    const evidence = conflict ?? `Its sites are marked as carrying ${attached} H, and ${hydrogens} have positions.`;
    throw new Rejection(
      `${name} lacks positions for hydrogen atoms. ${evidence} Attach a file with every atom placed.`,
    );
  }
  if (conflict) throw new Rejection(`${name} contradicts itself. ${conflict} Correct the one that is wrong.`);
  refuseOverlap(
    file,
    name,
    'Correct their positions or the cell.',
    file.sites.map((site) => site.label),
  );

  const notes = [...file.notes];
  if (file.declared && readings.length === 0) {
    notes.push(
      `Its declared formula, "${file.declared.formula}", could not be read, so the sites were not checked against it.`,
    );
  }
  if (file.sites.some((site) => site.isotope)) notes.push('Its heavy isotopes of hydrogen are treated as H.');
  const hasOrder = file.sites.some(isMagnetic);
  if (!hasOrder && file.sites.some((site) => site.moment?.some(Boolean)))
    notes.push(`Its moments are all below ${MOMENT_TOLERANCE} μB, and were taken as none.`);
  const sites = file.sites.map(({ element, position, fixed, moment, label }) => ({
    element,
    position,
    ...(fixed && { fixed }),
    ...(hasOrder && moment && { moment }),
    ...(label && { label }),
  }));
  return { structure: { lattice: file.lattice, sites }, notes };
}

/** A POSCAR fixes coordinates along cell vectors, pw.x along x, y and z. They agree if the free vectors span the free axes. */
export function refuseObliqueConstraints({ lattice, sites }: Structure, name: string, target: string): void {
  const atom = sites.findIndex(({ fixed }) =>
    lattice.some((vector, i) => fixed && !fixed[i] && vector.some((entry, j) => fixed[j] && Math.abs(entry) > 1e-6)),
  );
  if (atom >= 0) {
    throw new Rejection(
      `Atom ${atom + 1} of ${name} is partly fixed in a cell whose vectors are oblique to x, y and z, which ${target} cannot express. Fix it wholly, or free it.`,
    );
  }
}
