"""Imports the libraries of the Python engines, reads the SevenNet weights and prints the versions."""

import importlib
import importlib.metadata
import pathlib

MODULES_BY_PACKAGE = {
    "ase": ["ase.optimize", "ase.filters"],
    "dftd3": ["dftd3.ase"],
    "gemmi": ["gemmi"],
    "pymatgen-core": ["pymatgen.io.cif"],
    "seekpath": ["seekpath"],
    "sevenn": ["sevenn.calculator"],
    "torch": ["torch"],
}

for modules in MODULES_BY_PACKAGE.values():
    for module in modules:
        importlib.import_module(module)

# By path, because SevenNet downloads a model that is asked for by name and is missing.
packaged = pathlib.Path(importlib.import_module("sevenn").__path__[0], "pretrained_potentials")
weights = sorted(packaged.glob("*/*.pth"))
if not weights:
    raise SystemExit(f"There are no SevenNet weights in {packaged}.")
for file in weights:
    importlib.import_module("torch").load(file, map_location="cpu", weights_only=False)

versions = [f"{package} {importlib.metadata.version(package)}" for package in MODULES_BY_PACKAGE]
print(f"{', '.join(versions)}; {len(weights)} sets of SevenNet weights")
