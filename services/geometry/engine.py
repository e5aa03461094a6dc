"""Calls into gemmi and seekpath. Each is imported on need, so that neither waits for the other."""

from typing import TypedDict

from bridge import serve


class PathRequest(TypedDict):
    cell: tuple[list[list[float]], list[list[float]], list[int]]
    tolerance: float


def band_path(request: PathRequest) -> dict[str, object]:
    import seekpath

    found = seekpath.get_path_orig_cell(tuple(request["cell"]), symprec=request["tolerance"])
    return {"points": found["point_coords"], "path": found["path"]}


serve(band_path)
