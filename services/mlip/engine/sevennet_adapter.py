"""SevenNet as an ASE calculator.

Importing sevenn and building its model takes several times as long as loading the same model as TorchScript, so the
first use compiles it and later ones need only torch.
"""

import contextlib
import io
import os
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ase import Atoms
from ase.calculators.calculator import Calculator
from ase.stress import full_3x3_to_voigt_6_stress
from matscipy.neighbours import neighbour_list


def compile_model(weights: Path) -> bytes:
    """The network from bond vectors to atomic energies, with its `cutoff` and its `z_to_onehot_tensor`."""
    from e3nn.util.jit import script
    from sevenn.util import load_checkpoint

    model = load_checkpoint(weights).build_model(enable_cueq=False, enable_flash=False)
    model.delete_module_by_key("force_output")
    model.set_is_batch_data(False)
    model.eval_type_map = False
    frozen = torch.jit.freeze(script(model.eval()), preserved_attrs=["cutoff", "z_to_onehot_tensor"])
    compiled = io.BytesIO()
    torch.jit.save(frozen, compiled)
    return compiled.getvalue()


class SevenNet(Calculator):  # type: ignore[misc]
    implemented_properties = ["energy", "free_energy", "forces", "stress"]  # noqa: RUF012

    def __init__(self, compiled: bytes) -> None:
        super().__init__()
        self.network = torch.jit.load(io.BytesIO(compiled))

    def calculate(self, atoms: Atoms | None = None, properties: Any = None, system_changes: Any = None) -> None:
        super().calculate(atoms)
        assert atoms is not None
        first, second, vectors = neighbour_list("ijD", atoms, self.network.cutoff)
        bonds = torch.tensor(vectors, dtype=torch.float32, requires_grad=True)
        graph = {
            "x": self.network.z_to_onehot_tensor[atoms.numbers],
            "edge_index": torch.tensor(np.array([first, second]), dtype=torch.int64),
            "edge_vec": bonds,
        }
        # TorchScript's optimiser would make the first calls slow, and most runs have only a few.
        with torch.jit.optimized_execution(False):
            energy = self.network(graph)["atomic_energy"].double().sum()
            slopes = torch.autograd.grad(energy, bonds)[0].double().numpy()
        # With r = x_second - x_first: F = -dE/dx, and the stress is the sum over bonds of r ⊗ dE/dr, over the volume.
        forces = np.zeros((len(atoms), 3))
        np.add.at(forces, first, slopes)
        np.subtract.at(forces, second, slopes)
        stress = full_3x3_to_voigt_6_stress(vectors.T @ slopes / atoms.get_volume())
        self.results = {"energy": energy.item(), "free_energy": energy.item(), "forces": forces, "stress": stress}


def load(weights: Path, folder: Path) -> Calculator:
    path = folder / f"torch-{torch.__version__}.pt"
    if path.exists():
        return SevenNet(path.read_bytes())
    compiled = compile_model(weights)
    # Engines may be installed read-only, which only makes each start slower.
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.urandom(8).hex()}.partial")
        with partial.open("wb") as file:
            file.write(compiled)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return SevenNet(compiled)
