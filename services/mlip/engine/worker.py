"""Evaluates and relaxes structures with a machine-learned potential. The units are those of lib/tasks/mlip.ts."""

import gc
import importlib
import time
from functools import cache
from pathlib import Path
from typing import Any

from ase import Atoms
from ase.calculators.calculator import Calculator
from ase.calculators.mixing import SumCalculator
from ase.units import GPa
from bridge import serve
from dispersion import D3
from relaxation import constrain, relax

_reported_seconds = 0.0


@cache
def load_model(adapter: str, weights: str, folder: str) -> Calculator:
    """`folder` is where the adapter may keep what it derives from these weights."""
    # Collecting garbage while torch builds its many lasting objects only wastes time.
    gc.disable()
    try:
        calculator: Calculator = importlib.import_module(adapter).load(Path(weights), Path(folder))
    finally:
        gc.freeze()
        gc.enable()
    return calculator


def run(job: dict[str, Any]) -> dict[str, Any]:
    global _reported_seconds
    sites = job["structure"]["sites"]
    atoms = Atoms(
        [site["element"] for site in sites],
        scaled_positions=[site["position"] for site in sites],
        cell=job["structure"]["lattice"],
        pbc=True,
    )
    model = load_model(**job["model"])
    # What the model remembers of an earlier job must not reach this one.
    model.reset()
    damping = job["dispersion"]
    atoms.calc = model if damping == "none" else SumCalculator([model, D3(damping, **job["d3Cutoffs"])])
    constrain(atoms, [site.get("fixed", [False] * 3) for site in sites])
    converged, steps = relax(
        atoms,
        freedom=job["freedom"],
        pressure=job["pressureGPa"] * GPa,
        force_threshold=job["forceThreshold"],
        stress_threshold=job["stressThresholdGPa"] * GPa,
        max_steps=job["limits"]["steps"],
        max_volume_factor=job["limits"]["volumeFactor"],
    )
    positions = atoms.get_scaled_positions(wrap=False).tolist()
    moved = [{**site, "position": position} for site, position in zip(sites, positions, strict=True)]
    result = {
        "structure": {"lattice": atoms.cell.array.tolist(), "sites": moved} if steps else job["structure"],
        "energy": atoms.get_potential_energy(),
        "forces": atoms.get_forces().tolist(),
        "stress": (atoms.get_stress(voigt=False) / GPa).tolist(),
        "converged": converged,
        "steps": steps,
    }
    # Counted from the last report, so that the first job bears the cost of starting.
    before, _reported_seconds = _reported_seconds, time.process_time()
    return {**result, "cpuSeconds": _reported_seconds - before}


if __name__ == "__main__":
    serve(run)
