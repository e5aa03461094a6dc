"""The conventional way to survey structure files: a pymatgen loop. Prints each file's sites and space group.

Usage: pymatgen_structures.py FILE...
"""

import json
import sys
import warnings

from pymatgen.core import Structure
from pymatgen.symmetry.analyzer import SpacegroupAnalyzer

warnings.simplefilter("ignore")
rows = []
for path in sys.argv[1:]:
    structure = Structure.from_file(path)
    group = SpacegroupAnalyzer(structure, symprec=0.01).get_space_group_number()
    rows.append({"formula": structure.reduced_formula, "sites": len(structure), "spaceGroup": group})
print(json.dumps(rows))
