"""Evaluates and relaxes structures with a machine-learned potential. The units are those of lib/tasks/mlip.ts.

With no arguments it is a warm worker. As a batch job, it takes the paths of one request and of its reply.
"""

import gc
import importlib
import sys
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from ase import Atoms
from ase.calculators.singlepoint import SinglePointCalculator
from ase.stress import full_3x3_to_voigt_6_stress
from ase.units import GPa
from bridge import Rejection, answer, serve
from dispersion import add_d3
from lockstep import Calculation, run_together
from model import Model
from relaxation import constrain, relax

_reported_seconds = 0.0


@lru_cache(maxsize=2)
def load_model(adapter: str, weights: str, folder: str, device: str) -> tuple[Model, str]:
    """`folder` is where the adapter may keep what it derives from these weights."""
    # Collecting garbage while torch builds its many lasting objects only wastes time.
    gc.disable()
    try:
        has_cuda = device != "cpu" and importlib.import_module("torch").cuda.is_available()
        if device == "cuda" and not has_cuda:
            raise Rejection(
                "SOLIDO_DEVICE is cuda, but PyTorch finds no usable GPU. Check the driver, or set it to cpu."
            )
        used = "cuda" if has_cuda else "cpu"
        return importlib.import_module(adapter).load(Path(weights), Path(folder), used), used
    finally:
        gc.freeze()
        gc.enable()


def calculate(job: dict[str, Any]) -> Calculation:
    sites = job["structure"]["sites"]
    atoms = Atoms(
        [site["element"] for site in sites],
        scaled_positions=[site["position"] for site in sites],
        cell=job["structure"]["lattice"],
        pbc=True,
    )
    constrain(atoms, [site.get("fixed", [False] * 3) for site in sites])
    relaxation = relax(
        atoms,
        freedom=job["freedom"],
        pressure=job["pressureGPa"] * GPa,
        force_threshold=job["forceThreshold"],
        stress_threshold=job["stressThresholdGPa"] * GPa,
        max_steps=job["limits"]["steps"],
        max_volume_factor=job["limits"]["volumeFactor"],
    )
    steps = 0
    while True:
        # Bare atoms, because the libraries read constraints and earlier results as training labels.
        found = yield Atoms(atoms.numbers, atoms.positions, cell=atoms.cell, pbc=True, info=job.get("domain"))
        if "d3" in job:
            found = add_d3(found, atoms, **job["d3"])
        energy, stress = found.energy, full_3x3_to_voigt_6_stress(found.stress)
        atoms.calc = SinglePointCalculator(atoms, energy=energy, free_energy=energy, forces=found.forces, stress=stress)
        if (converged := next(relaxation)) is not None:
            break
        steps += 1
    positions = atoms.get_scaled_positions(wrap=False).tolist()
    moved = [{**site, "position": position} for site, position in zip(sites, positions, strict=True)]
    return {
        "structure": {"lattice": atoms.cell.array.tolist(), "sites": moved} if steps else job["structure"],
        "energy": energy,
        "forces": atoms.get_forces().tolist(),
        "stress": (atoms.get_stress(voigt=False) / GPa).tolist(),
        "converged": converged,
        "steps": steps,
    }


def load(model: dict[str, str]) -> None:
    load_model(**model)


def run(batch: dict[str, Any]) -> list[dict[str, Any]]:
    global _reported_seconds
    model, device = load_model(**batch["model"])
    runners = run_together(model, [calculate(job) for job in batch["jobs"]])
    # Counted from the last report, so that the first batch bears the cost of starting.
    before, _reported_seconds = _reported_seconds, time.process_time()
    overhead = (_reported_seconds - before - sum(runner.cpu_seconds for runner in runners)) / len(runners)
    for runner in runners:
        if result := runner.outcome.get("value"):
            result.update(cpuSeconds=runner.cpu_seconds + overhead, device=device, batchSize=len(runners))
    return [runner.outcome for runner in runners]


if __name__ == "__main__":
    if len(sys.argv) == 1:
        serve(load, run)
    else:
        request, reply = map(Path, sys.argv[1:])
        reply.write_text(answer(request.read_text(), run))
