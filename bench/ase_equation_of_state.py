"""The conventional way to a bulk modulus: ASE, seven volumes, every core busy.

Usage: ase_equation_of_state.py PW_INPUT QE_BIN CORES. The structure, pseudopotentials, functional, cutoffs and k-mesh
are taken from the pw.x input, so that both sides of a comparison calculate the same thing.
"""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ase.calculators.espresso import Espresso, EspressoProfile
from ase.eos import EquationOfState
from ase.io import read
from ase.io.espresso import read_fortran_namelist
from ase.units import GPa

SCALES = [0.94, 0.96, 0.98, 1.0, 1.02, 1.04, 1.06]

template, qe_bin, cores = Path(sys.argv[1]).resolve(), Path(sys.argv[2]), int(sys.argv[3])
crystal = read(template, format="espresso-in")
with template.open() as text:
    namelists, cards = read_fortran_namelist(text)
system = {key: value for key, value in namelists["system"].items() if key not in ("ibrav", "nat", "ntyp", "nbnd")}
if system["smearing"] == "gaussian":
    system = {key: value for key, value in system.items() if key not in ("occupations", "smearing", "degauss")}
species = [line.split() for line in cards[1 : 1 + namelists["system"]["ntyp"]]]
k_points = [int(word) for word in cards[cards.index("K_POINTS automatic") + 1].split()]


def calculate(scale: float, ranks: int) -> tuple[float, float, int]:
    atoms = crystal.copy()
    atoms.set_cell(crystal.cell * scale ** (1 / 3), scale_atoms=True)
    launcher = f"'{qe_bin}/mpirun' -np {ranks} " if ranks > 1 else ""
    folder = template.parent / f"volume-{scale}"
    atoms.calc = Espresso(
        profile=EspressoProfile(f"{launcher}'{qe_bin}/pw.x' -nk {ranks}", template.parent / "pseudo"),
        directory=folder,
        pseudopotentials={words[0]: words[2] for words in species},
        input_data={
            "control": {"disk_io": "nowf"},
            "system": system,
            "electrons": {"mixing_beta": 0.4, "conv_thr": 2e-10 * len(atoms)},
        },
        kpts=k_points[:3],
        koffset=k_points[3:],
    )
    energy = atoms.get_potential_energy()
    iterations = len(re.findall("iteration #", (folder / "espresso.pwo").read_text()))
    return atoms.get_volume() / len(atoms), energy / len(atoms), iterations


# One run a core, and those left over share all the cores.
left_over = len(SCALES) % cores
with ThreadPoolExecutor(cores) as pool:
    points = list(pool.map(lambda scale: calculate(scale, 1), SCALES[left_over:]))
    points += pool.map(lambda scale: calculate(scale, cores // left_over), SCALES[:left_over])

volumes, energies, iterations = zip(*points, strict=True)
volume, _, modulus = EquationOfState(volumes, energies, eos="birchmurnaghan").fit()
print(
    json.dumps(
        {"bulkModulus": modulus / GPa, "volume": volume, "pwRuns": len(points), "scfIterations": sum(iterations)}
    )
)
