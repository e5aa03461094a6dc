"""Calls into icet."""

from typing import TypedDict

import numpy as np
from ase import Atoms
from ase.data import chemical_symbols
from bridge import serve
from icet import ClusterSpace
from icet.tools.structure_generation import _get_sqs_cluster_vector, generate_sqs_from_supercells


class Cell(TypedDict):
    lattice: list[list[float]]
    positions: list[list[float]]
    # For each site, the atomic numbers that may take it.
    allowed: list[list[int]]


class Request(TypedDict):
    cell: Cell
    supercells: list[Cell]
    # By atomic number, from 1.
    fractions: list[float]
    cutoffs: list[float]
    tolerance: float
    steps: int
    seed: int


def atoms_of(cell: Cell) -> Atoms:
    numbers = [allowed[0] for allowed in cell["allowed"]]
    return Atoms(numbers=numbers, cell=cell["lattice"], scaled_positions=cell["positions"], pbc=True)


def anneal(request: Request) -> dict[str, object]:
    symbols = [[chemical_symbols[number] for number in allowed] for allowed in request["cell"]["allowed"]]
    space = ClusterSpace(atoms_of(request["cell"]), request["cutoffs"], symbols, symprec=request["tolerance"])
    fraction_of = dict(zip(chemical_symbols[1:], request["fractions"], strict=False))
    targets = {
        sublattice.symbol: {symbol: fraction_of[symbol] for symbol in sublattice.chemical_symbols}
        for sublattice in space.get_sublattices(space.primitive_structure).active_sublattices
    }
    supercells = [atoms_of(cell) for cell in request["supercells"]]
    best = generate_sqs_from_supercells(
        space, supercells, targets, n_steps=request["steps"], random_seed=request["seed"]
    )
    errors = np.abs(space.get_cluster_vector(best) - _get_sqs_cluster_vector(space, targets))
    return {
        "supercell": next(index for index, each in enumerate(supercells) if np.allclose(each.cell, best.cell)),
        "numbers": best.numbers.tolist(),
        "correlations": [
            {"order": int(orbit["order"]), "error": float(error)}
            for orbit, error in zip(space.as_list, errors, strict=True)
        ],
    }


serve(anneal)
