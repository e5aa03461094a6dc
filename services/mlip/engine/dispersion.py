"""Grimme's D3 with the three-body term, as pw.x has it by default."""

from ase import Atoms
from ase.units import Bohr, Hartree
from dftd3.interface import DispersionModel, RationalDampingParam, ZeroDampingParam
from model import Prediction

DAMPING = {"d3bj": RationalDampingParam, "d3zero": ZeroDampingParam}


def add_d3(bare: Prediction, atoms: Atoms, damping: str, functional: str, cutoffs: dict[str, float]) -> Prediction:
    """Unlike the calculator in dftd3.ase, this takes cutoffs (in bohr) together with the three-body term."""
    model = DispersionModel(atoms.numbers, atoms.positions / Bohr, atoms.cell.array / Bohr, atoms.pbc)
    model.set_realspace_cutoff(cutoffs["pairs"], cutoffs["triples"], cutoffs["coordination"])
    found = model.get_dispersion(DAMPING[damping](method=functional, atm=True), grad=True)
    return Prediction(
        bare.energy + float(found["energy"]) * Hartree,
        bare.forces - found["gradient"] * Hartree / Bohr,
        bare.stress + found["virial"] * Hartree / atoms.get_volume(),
    )
