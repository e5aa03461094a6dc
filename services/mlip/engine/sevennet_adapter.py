"""SevenNet.

Importing sevenn and building its model takes several times as long as loading the same model as TorchScript, so the
first use compiles it and later ones need only torch.
"""

import contextlib
import io
import os
from pathlib import Path

import numpy as np
import torch
from ase import Atoms
from matscipy.neighbours import neighbour_list
from model import Model, Prediction


def compile_model(weights: Path, device: str) -> bytes:
    """The network from bond vectors to atomic energies, with its `cutoff` and its `z_to_onehot_tensor`."""
    from e3nn.util.jit import script
    from sevenn.util import load_checkpoint

    model = load_checkpoint(weights).build_model(enable_cueq=False, enable_flash=False)
    model.delete_module_by_key("force_output")
    model.set_is_batch_data(False)
    model.eval_type_map = False
    frozen = torch.jit.freeze(script(model.to(device).eval()), preserved_attrs=["cutoff", "z_to_onehot_tensor"])
    compiled = io.BytesIO()
    torch.jit.save(frozen, compiled)
    return compiled.getvalue()


def model_of(compiled: bytes, device: str) -> Model:
    network = torch.jit.load(io.BytesIO(compiled), map_location=device)

    def predict(batch: list[Atoms]) -> list[Prediction]:
        # An atom's energy depends on its bonds alone, so a batch is one graph with unconnected parts.
        lists = [neighbour_list("ijD", atoms, network.cutoff) for atoms in batch]
        starts = np.cumsum([0, *map(len, batch)])
        ends = np.hstack([np.array([i, j]) + start for (i, j, _), start in zip(lists, starts, strict=False)])
        vectors = [each for _, _, each in lists]
        bonds = torch.tensor(np.vstack(vectors), dtype=torch.float32, device=device, requires_grad=True)
        graph = {
            "x": network.z_to_onehot_tensor[np.concatenate([atoms.numbers for atoms in batch])],
            "edge_index": torch.tensor(ends, dtype=torch.int64, device=device),
            "edge_vec": bonds,
        }
        # TorchScript's optimiser would make the first calls slow, and most runs have only a few.
        with torch.jit.optimized_execution(False):
            energies = network(graph)["atomic_energy"].double()
            slopes = torch.autograd.grad(energies.sum(), bonds)[0].double().cpu().numpy()
        # With r = x_second - x_first: F = -dE/dx, and the stress is the sum over bonds of r ⊗ dE/dr, over the volume.
        forces = np.zeros((starts[-1], 3))
        np.add.at(forces, ends[0], slopes)
        np.subtract.at(forces, ends[1], slopes)
        own_slopes = np.split(slopes, np.cumsum([len(each) for each in vectors])[:-1])
        return [
            Prediction(energies[first:last].sum().item(), forces[first:last], r.T @ slope / atoms.get_volume())
            for atoms, first, last, r, slope in zip(batch, starts[:-1], starts[1:], vectors, own_slopes, strict=True)
        ]

    return predict


def load(weights: Path, folder: Path, device: str) -> Model:
    path = folder / f"torch-{torch.__version__}-{device}.pt"
    if path.exists():
        return model_of(path.read_bytes(), device)
    compiled = compile_model(weights, device)
    # Engines may be installed read-only, which only makes each start slower.
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.urandom(8).hex()}.partial")
        with partial.open("wb") as file:
            file.write(compiled)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    return model_of(compiled, device)
