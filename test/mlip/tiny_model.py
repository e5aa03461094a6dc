"""Saves a tiny, randomly weighted model of a real architecture, and prints what its library's own calculator finds.

Arguments: the family and the checkpoint's path. Input: a list of {structure, domain}.
"""

import json
import sys

import numpy as np
import torch
from ase import Atoms, units


def mace(path):
    # Before e3nn, which cannot load its constants otherwise.
    from mace import modules  # noqa: I001
    from e3nn import o3
    from mace.calculators import MACECalculator

    torch.set_default_dtype(torch.float64)
    model = modules.ScaleShiftMACE(
        r_max=4.0,
        num_bessel=6,
        num_polynomial_cutoff=5,
        max_ell=1,
        interaction_cls=modules.RealAgnosticResidualInteractionBlock,
        interaction_cls_first=modules.RealAgnosticInteractionBlock,
        num_interactions=2,
        num_elements=4,
        hidden_irreps=o3.Irreps("4x0e + 4x1o"),
        MLP_irreps=o3.Irreps("4x0e"),
        atomic_energies=np.array([-1.0, -2.0, -3.0, -4.0]),
        avg_num_neighbors=4,
        atomic_numbers=[8, 12, 14, 30],
        correlation=2,
        gate=torch.nn.functional.silu,
        atomic_inter_scale=10.0,
        atomic_inter_shift=0.1,
    )
    torch.save(model, path)
    calculator = MACECalculator(path, device="cpu")
    return lambda _: calculator


def uma(path):
    import hydra
    from fairchem.core import FAIRChemCalculator
    from fairchem.core.units.mlip_unit import load_predict_unit
    from fairchem.core.units.mlip_unit.api.inference import MLIPInferenceCheckpoint
    from omegaconf import OmegaConf

    datasets = ["omat", "oc20", "odac", "omol"]
    core = "fairchem.core"
    config = {
        "_target_": f"{core}.models.base.HydraModel",
        "model_id": "tiny",
        "pass_through_head_outputs": True,
        "backbone": {
            "model": f"{core}.models.uma.escn_moe.eSCNMDMoeBackbone",
            "num_experts": 2,
            "use_composition_embedding": True,
            "sphere_channels": 8,
            "hidden_channels": 8,
            "edge_channels": 8,
            "num_distance_basis": 8,
            "cutoff": 4.0,
            "ff_type": "spectral",
            "otf_graph": True,
            "direct_forces": False,
            "regress_stress": True,
            "always_use_pbc": False,
            "chg_spin_emb_type": "rand_emb",
            "dataset_mapping": {name: name for name in datasets},
        },
        "heads": {
            "all": {
                "module": f"{core}.models.uma.escn_moe.DatasetSpecificSingleHeadWrapper",
                "head_cls": f"{core}.models.uma.escn_md.MLP_EFS_Head",
                "head_kwargs": {"wrap_property": False},
                "dataset_names": datasets,
            }
        },
    }
    tasks = [
        {
            "_target_": f"{core}.units.mlip_unit.mlip_unit.Task",
            "name": f"{dataset}_{name}",
            "level": level,
            "property": name,
            "datasets": [dataset],
            "out_spec": {"dim": dim, "dtype": "float32"},
            "normalizer": {
                "_target_": f"{core}.modules.normalization.normalizer.Normalizer",
                "mean": 0.0,
                "rmsd": 10.0,
            },
        }
        for dataset in datasets
        for name, level, dim in [("energy", "system", [1]), ("forces", "atom", [3]), ("stress", "system", [1, 9])]
    ]
    model = hydra.utils.instantiate(config)
    averaged = torch.optim.swa_utils.AveragedModel(model)
    torch.save(
        MLIPInferenceCheckpoint(config, model.state_dict(), averaged.state_dict(), OmegaConf.create(tasks)), path
    )
    unit = load_predict_unit(path, inference_settings="batch", device="cpu")
    return lambda domain: FAIRChemCalculator(unit, task_name=domain["task"])


torch.manual_seed(1)
calculator_for = {"mace": mace, "uma": uma}[sys.argv[1]](sys.argv[2])
found = []
for case in json.load(sys.stdin):
    sites, domain = case["structure"]["sites"], case.get("domain", {})
    atoms = Atoms(
        [site["element"] for site in sites],
        scaled_positions=[site["position"] for site in sites],
        cell=case["structure"]["lattice"],
        pbc=True,
        info=domain,
    )
    atoms.calc = calculator_for(domain)
    stress = atoms.get_stress(voigt=False) / units.GPa
    found.append(
        {
            "energy": float(atoms.get_potential_energy()),
            "forces": atoms.get_forces().tolist(),
            "stress": stress.tolist(),
        }
    )
print(json.dumps(found))
