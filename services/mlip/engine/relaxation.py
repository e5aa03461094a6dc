"""Relaxes atoms under any ASE calculator, keeping their symmetry. Units are eV and Å."""

from collections.abc import Iterator

import numpy as np
from ase import Atoms
from ase.constraints import FixCartesian, FixSymmetry
from ase.filters import FrechetCellFilter
from ase.optimize import BFGS
from ase.spacegroup.symmetrize import prep_symmetry

# In Å. Wider than what pw.x accepts in a small cell, and far below any distortion made on purpose.
SYMMETRY_TOLERANCE = 1e-4


class KeepSymmetry(FixSymmetry):  # type: ignore[misc]
    """FixSymmetry that leaves the start as it is, and drops the operations that fixed atoms break."""

    def __init__(self, atoms: Atoms, fixed: list[list[bool]]) -> None:
        rotations, translations, images = prep_symmetry(atoms, SYMMETRY_TOLERANCE)
        basis = atoms.cell.array.T
        # An operation stays if it turns each atom's projector onto its fixed directions into that of its image.
        projectors = np.array([np.diag(mask) for mask in fixed], dtype=float)
        kept = [
            i
            for i, turn in enumerate(basis @ rotations @ np.linalg.inv(basis))
            if np.allclose(turn @ projectors @ turn.T, projectors[images[i]], atol=1e-3)
        ]
        self.rotations, self.translations = rotations[kept], translations[kept]
        self.symm_map = np.array(images)[kept]
        self.do_adjust_positions = self.do_adjust_cell = True

    def __deepcopy__(self, _: object) -> "KeepSymmetry":
        # Calculators copy the atoms at every step, and this never changes.
        return self


def constrain(atoms: Atoms, fixed: list[list[bool]]) -> None:
    """Forces along fixed directions then read as zero, as in pw.x's results."""
    pins = [FixCartesian(index, mask) for index, mask in enumerate(fixed) if any(mask)]
    atoms.set_constraint([KeepSymmetry(atoms, fixed), *pins])


def relax(
    atoms: Atoms,
    *,
    freedom: str,
    pressure: float,
    force_threshold: float,
    stress_threshold: float,
    max_steps: int,
    max_volume_factor: float,
) -> Iterator[bool | None]:
    """Moves the atoms in place, one step for each item taken. The caller evaluates them before it takes one.

    An item is None after a step, and at the end whether every free component is within its threshold.
    """

    def converged() -> bool:
        if np.abs(atoms.get_forces()).max() > force_threshold:
            return False
        if freedom == "positions":
            return True
        stress = atoms.get_stress(voigt=False)
        target = np.trace(stress) / 3 if freedom == "shape" else -pressure
        return bool(np.abs(stress - target * np.eye(3)).max() <= stress_threshold)

    if freedom == "nothing":
        yield True
        return
    # Stiffness against strain grows with the volume, so this scale makes it about that against moving one atom.
    volume = atoms.get_volume()
    scale = np.sqrt(volume / 10)
    with_cell = FrechetCellFilter(
        atoms, scalar_pressure=pressure, constant_volume=freedom == "shape", exp_cell_factor=scale
    )
    # FixSymmetry needs each strain step to stay below 15 %.
    optimiser = BFGS(
        atoms if freedom == "positions" else with_cell, logfile=None, alpha=40, maxstep=min(0.2, 0.1 * scale)
    )
    for _ in range(max_steps):
        if converged() or not 1 / max_volume_factor < atoms.get_volume() / volume < max_volume_factor:
            break
        optimiser.step()
        yield None
    yield converged()
