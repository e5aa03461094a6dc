"""The same things built by ASE, pymatgen and gemmi, to compare with."""

import numpy as np
from bridge import serve


def to_pymatgen(structure):
    from pymatgen.core import Structure

    sites = structure["sites"]
    return Structure(structure["lattice"], [site["element"] for site in sites], [site["position"] for site in sites])


def boxed(structure):
    """With equal vacuum and c along the normal, so that only the atoms are compared."""
    from pymatgen.core import Structure

    a, b, _ = structure.lattice.matrix
    normal = np.cross(a, b) / np.linalg.norm(np.cross(a, b))
    return Structure([a, b, 45 * normal], structure.species, structure.cart_coords, coords_are_cartesian=True)


def same(first, second):
    from pymatgen.core.structure_matcher import StructureMatcher

    matcher = StructureMatcher(ltol=0.001, stol=0.005, angle_tol=0.1, primitive_cell=False, scale=False)
    return bool(matcher.fit(boxed(first), boxed(second)))


def match_ase(cases):
    from ase import build
    from pymatgen.io.ase import AseAtomsAdaptor

    results = []
    for case in cases:
        slab = getattr(build, case["builder"])(**case["arguments"], vacuum=8)
        if "site" in case:
            build.add_adsorbate(slab, "O", case["height"], case["site"])
        results.append(same(AseAtomsAdaptor.get_structure(slab), to_pymatgen(case["structure"])))
    return results


def match_pymatgen(cases):
    """For each of pymatgen's terminations, whether it is among the given slabs."""
    from pymatgen.core.surface import SlabGenerator

    results = []
    for case in cases:
        generator = SlabGenerator(to_pymatgen(case["bulk"]), case["miller"], 2, 6, in_unit_planes=True)
        ours = [to_pymatgen(slab) for slab in case["slabs"]]
        slabs = generator.get_slabs(filter_out_sym_slabs=False)
        results.append([any(len(own) == len(slab) and same(slab, own) for own in ours) for slab in slabs])
    return results


def count_facets(cases):
    from pymatgen.core.surface import get_symmetrically_distinct_miller_indices

    return [len(get_symmetrically_distinct_miller_indices(to_pymatgen(bulk), index)) for bulk, index in cases]


def g2_distances(names):
    from ase.build import molecule

    return [sorted(molecule(name).get_all_distances().flatten().tolist()) for name in names]


def powder_lines(request):
    """The spacing and the squared structure factor of every reflection."""
    import gemmi

    structure = to_pymatgen(request["structure"])
    small = gemmi.SmallStructure()
    small.cell = gemmi.UnitCell(*structure.lattice.parameters)
    for atom in structure:
        site = gemmi.SmallStructure.Site()
        site.element, site.fract = gemmi.Element(atom.specie.symbol), gemmi.Fractional(*atom.frac_coords)
        small.add_site(site)
    calculator = gemmi.StructureFactorCalculatorX(small.cell)
    indices = gemmi.make_miller_array(small.cell, gemmi.SpaceGroup("P1"), request["spacing"]).tolist()
    return [
        [small.cell.calculate_d(hkl), abs(calculator.calculate_sf_from_small_structure(small, hkl)) ** 2]
        for hkl in indices
    ]


serve(match_ase, match_pymatgen, count_facets, g2_distances, powder_lines)
