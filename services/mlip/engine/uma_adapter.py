"""UMA, through fairchem."""

from pathlib import Path

from ase import Atoms
from fairchem.core.datasets.atomic_data import AtomicData, atomicdata_list_to_batch
from fairchem.core.units.mlip_unit import load_predict_unit
from model import Model, Prediction, split


def load(weights: Path, folder: Path, device: str) -> Model:
    # The other settings merge the experts for one composition, or lower the precision.
    unit = load_predict_unit(weights, inference_settings="batch", device=device)

    def graph(atoms: Atoms) -> AtomicData:
        task = atoms.info["task"]
        if task not in unit.dataset_to_tasks:
            raise ValueError(f"this checkpoint has no task {task}, only {', '.join(unit.dataset_to_tasks)}")
        unit.validate_atoms_data(atoms, task)
        return AtomicData.from_ase(atoms, task_name=task, r_data_keys=["spin", "charge"])

    def predict(batch: list[Atoms]) -> list[Prediction]:
        found = unit.predict(atomicdata_list_to_batch([graph(atoms) for atoms in batch]))
        return split(batch, found["energy"], found["forces"], found["stress"])

    return predict
