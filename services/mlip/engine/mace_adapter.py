"""MACE, in the double precision that its authors advise for relaxations."""

from pathlib import Path

import torch
from ase import Atoms
from mace.calculators import MACECalculator
from mace.data import AtomicData, config_from_atoms
from mace.tools.torch_geometric import Batch
from model import Model, Prediction, split


def load(weights: Path, folder: Path, device: str) -> Model:
    torch.set_default_dtype(torch.float64)
    # The calculator settles the precision and the head, but takes only one structure at a time.
    settled = MACECalculator(weights, device=device, default_dtype="float64")

    def graph(atoms: Atoms) -> AtomicData:
        config = config_from_atoms(atoms, head_name=settled.head)
        return AtomicData.from_config(config, settled.z_table, settled.r_max, heads=settled.available_heads)

    def predict(batch: list[Atoms]) -> list[Prediction]:
        graphs = Batch.from_data_list([graph(atoms) for atoms in batch]).to(device)
        found = settled.models[0](graphs.to_dict(), compute_stress=True)
        return split(batch, found["energy"], found["forces"], found["stress"])

    return predict
