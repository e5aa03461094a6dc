import { defined } from '../errors.ts';
import { exactOperations } from './exact-operations.ts';
import { foldSupercell } from './fold.ts';
import { groupsLike } from './group-signature.ts';
import { rightHanded } from './handedness.ts';
import { datasetOf, rowsOf } from './moyo.ts';
import { nearestImage } from './operations.ts';
import type { Structure } from './structure.ts';
import { apply, dot, inverse, multiply, norm, subtract } from './vector.ts';

/**
 * The space group's number, and whether it is beyond doubt. Programs measure a misfit differently, so they part ways
 * where the atoms or the cell miss their symmetry by about the tolerance.
 */
export function spaceGroupOf(structure: Structure, tolerance: number): { number: number; isClearCut: boolean } {
  // Folding averages noise away, so only a fold that was next to exact leaves no doubt.
  const folded = foldSupercell(structure, tolerance / 10);
  // Most of moyo's time goes on a standard cell, which a number alone does not need.
  const [only, another] = groupsLike(exactOperations(folded, tolerance) ?? []);
  if (only && !another) return { number: only, isClearCut: true };
  // On left-handed axes, moyo would name the group of the mirror image.
  const handed = rightHanded(folded);
  const { cell, dataset } = datasetOf(handed, tolerance);
  const { number, symprec, operations, prim_std_cell, prim_std_linear, prim_std_origin_shift, mapping_std_prim } =
    dataset;
  const toPrimitive = inverse(rowsOf(prim_std_linear));
  const primitive = multiply(rowsOf(prim_std_linear), cell.lattice);
  const atomsFit = cell.sites.every(({ position }, atom) => {
    const ideal = defined(prim_std_cell.positions[defined(mapping_std_prim[atom])]);
    const miss = nearestImage(subtract(apply(subtract(position, prim_std_origin_shift), toPrimitive), ideal));
    return norm(apply(miss, primitive)) < tolerance / 10;
  });
  const cellFits = operations.every(({ rotation }) => {
    const turned = multiply(rowsOf(rotation), cell.lattice);
    return cell.lattice.every((u, i) =>
      cell.lattice.every(
        (v, j) =>
          Math.abs(dot(defined(turned[i]), defined(turned[j])) - dot(u, v)) < ((norm(u) + norm(v)) * tolerance) / 5,
      ),
    );
  });
  return { number, isClearCut: cell === handed && symprec === tolerance && atomsFit && cellFits };
}
