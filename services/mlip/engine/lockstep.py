"""Advances several calculations together, with one forward pass for each round of steps."""

import time
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from ase import Atoms
from model import Model, Prediction

# Yields the atoms to evaluate, is sent what the model found for them, and returns its result.
Calculation = Generator[Atoms, Prediction, dict[str, Any]]


@dataclass
class Runner:
    calculation: Calculation
    waiting: Atoms | None = None
    outcome: dict[str, Any] = field(default_factory=dict)
    cpu_seconds: float = 0

    def advance(self, found: Prediction | Exception | None) -> None:
        started = time.process_time()
        try:
            if isinstance(found, Exception):
                raise found
            self.waiting = next(self.calculation) if found is None else self.calculation.send(found)
        except StopIteration as end:
            self.waiting, self.outcome = None, {"value": end.value}
        except Exception as error:  # noqa: BLE001
            self.waiting, self.outcome = None, {"failure": f"{type(error).__name__}: {error}"}
        self.cpu_seconds += time.process_time() - started


def predict_each(model: Model, batch: list[Atoms]) -> list[Prediction | Exception]:
    """A pass that fails is halved until the structure at fault stands alone, or the rest fit in memory."""
    try:
        found = model(batch)
        if not all(np.isfinite(part).all() for prediction in found for part in prediction):
            raise ValueError("its energy, forces or stress are not finite, as when two atoms coincide")
        return list(found)
    except Exception as error:  # noqa: BLE001
        if len(batch) == 1:
            return [error]
    half = len(batch) // 2
    return predict_each(model, batch[:half]) + predict_each(model, batch[half:])


def run_together(model: Model, calculations: list[Calculation]) -> list[Runner]:
    runners = [Runner(calculation) for calculation in calculations]
    for runner in runners:
        runner.advance(None)
    while active := [(runner, runner.waiting) for runner in runners if runner.waiting is not None]:
        batch = [atoms for _, atoms in active]
        started = time.process_time()
        predictions = predict_each(model, batch)
        seconds_per_atom = (time.process_time() - started) / sum(map(len, batch))
        for (runner, atoms), found in zip(active, predictions, strict=True):
            runner.cpu_seconds += seconds_per_atom * len(atoms)
            runner.advance(found)
    return runners
