"""Grimme's D3 with PBE parameters and the three-body term, as pw.x has it by default."""

from typing import Any

from ase import Atoms
from ase.calculators.calculator import Calculator
from ase.stress import full_3x3_to_voigt_6_stress
from ase.units import Bohr, Hartree
from dftd3.interface import DispersionModel, RationalDampingParam, ZeroDampingParam

DAMPING = {"d3bj": RationalDampingParam, "d3zero": ZeroDampingParam}


class D3(Calculator):  # type: ignore[misc]
    """Unlike the calculator in dftd3.ase, this one takes cutoffs (in bohr) together with the three-body term."""

    implemented_properties = ["energy", "free_energy", "forces", "stress"]  # noqa: RUF012

    def __init__(self, damping: str, pairs: float, triples: float, coordination: float) -> None:
        super().__init__()
        self.damping = DAMPING[damping](method="pbe", atm=True)
        self.cutoffs = (pairs, triples, coordination)

    def calculate(self, atoms: Atoms | None = None, properties: Any = None, system_changes: Any = None) -> None:
        super().calculate(atoms)
        assert atoms is not None
        model = DispersionModel(atoms.numbers, atoms.positions / Bohr, atoms.cell.array / Bohr, atoms.pbc)
        model.set_realspace_cutoff(*self.cutoffs)
        found = model.get_dispersion(self.damping, grad=True)
        energy = float(found["energy"]) * Hartree
        self.results = {
            "energy": energy,
            "free_energy": energy,
            "forces": -found["gradient"] * Hartree / Bohr,
            "stress": full_3x3_to_voigt_6_stress(found["virial"] * Hartree / atoms.get_volume()),
        }
