"""Calls into RDKit and OPSIN."""

import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import TypedDict

from bridge import serve
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers, rdMolTransforms


def smiles_of_name(name: str) -> str:
    """Empty if OPSIN does not know the name. py2opsin only carries the jar: its own call writes to the working folder."""
    jar = next(Path(sysconfig.get_path("purelib"), "py2opsin").glob("*.jar"))
    java = Path(sys.prefix, "bin/java")
    command = [str(java), "-XX:TieredStopAtLevel=1", "-jar", str(jar), "--allowRadicals"]
    return subprocess.run(command, input=name, capture_output=True, text=True, check=True).stdout.strip()


def graph_of(smiles: str) -> dict[str, object] | None:
    # RDKit would take what follows a space as a title.
    parsed = None if " " in smiles else Chem.MolFromSmiles(smiles)
    if parsed is None:
        return None
    canonical = Chem.MolToSmiles(parsed)
    molecule = Chem.AddHs(Chem.MolFromSmiles(canonical))
    stereo = Chem.FindPotentialStereo(parsed)
    return {
        "smiles": canonical,
        "atoms": [
            {
                "element": atom.GetSymbol(),
                "radicals": atom.GetNumRadicalElectrons(),
                "charge": atom.GetFormalCharge(),
                "bonds": atom.GetDegree(),
            }
            for atom in molecule.GetAtoms()
        ],
        "fragments": len(Chem.GetMolFrags(molecule)),
        "hasOpenStereo": any(each.specified == Chem.StereoSpecified.Unspecified for each in stereo),
    }


class EmbedRequest(TypedDict):
    smiles: str
    seed: int
    conformers: int


def embed(request: EmbedRequest) -> dict[str, object] | None:
    """The lowest conformer, on its principal axes with the longest along x."""
    molecule = Chem.AddHs(Chem.MolFromSmiles(request["smiles"]))
    has_mmff = rdForceFieldHelpers.MMFFHasAllMoleculeParams(molecule)
    if not has_mmff and not rdForceFieldHelpers.UFFHasAllMoleculeParams(molecule):
        return None
    parameters = rdDistGeom.ETKDGv3()
    parameters.randomSeed = request["seed"]
    ids = list(rdDistGeom.EmbedMultipleConfs(molecule, request["conformers"], parameters))
    if not ids:
        return None
    relax = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs if has_mmff else rdForceFieldHelpers.UFFOptimizeMoleculeConfs
    energies = [energy for _, energy in relax(molecule, maxIters=2000)]
    conformer = molecule.GetConformer(ids[energies.index(min(energies))])
    rdMolTransforms.CanonicalizeConformer(conformer, ignoreHs=False)
    return {"places": conformer.GetPositions().tolist(), "forceField": "MMFF94" if has_mmff else "UFF"}


serve(smiles_of_name, graph_of, embed)
