"""What each adapter's `load` returns. Units are eV and Å."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from ase import Atoms
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Prediction(NamedTuple):
    energy: float
    forces: Array
    # 3 x 3, positive under tension.
    stress: Array


# One forward pass over several structures. `Atoms.info` has the task, charge and spin, for models that read them.
Model = Callable[[list[Atoms]], list[Prediction]]


def split(batch: list[Atoms], energies: Any, forces: Any, stresses: Any) -> list[Prediction]:
    """Divides the tensors of a forward pass among its structures."""
    energies, forces, stresses = (each.detach().cpu().double().numpy() for each in (energies, forces, stresses))
    own_forces = np.split(forces, np.cumsum([len(atoms) for atoms in batch])[:-1])
    return [Prediction(*each) for each in zip(energies.tolist(), own_forces, stresses.reshape(-1, 3, 3), strict=True)]
