"""Calls into gemmi, seekpath and spglib. Each is imported on need, so that none waits for another."""

from typing import TypedDict

from bridge import Rejection, serve


class CellRequest(TypedDict):
    cell: tuple[list[list[float]], list[list[float]], list[int]]
    tolerance: float


def band_path(request: CellRequest) -> dict[str, object]:
    import seekpath

    found = seekpath.get_path_orig_cell(tuple(request["cell"]), symprec=request["tolerance"])
    return {"points": found["point_coords"], "path": found["path"]}


def space_group(request: CellRequest) -> int | None:
    import spglib

    found = spglib.get_symmetry_dataset(tuple(request["cell"]), symprec=request["tolerance"])
    return int(found.number) if found else None


class TagRequest(TypedDict):
    text: str
    prefixes: list[str]


def cif_blocks(request: TagRequest) -> list[dict[str, object]]:
    """Each block's values for the tags with the given beginnings, unquoted. The nulls ? and . become empty."""
    from gemmi import cif

    try:
        # Databases repeat tags and block names, so those checks are left to the caller.
        document = cif.read_string(request["text"], check_level=0)
    except (ValueError, RuntimeError) as error:
        raise Rejection(str(error)) from error
    blocks: list[dict[str, object]] = []
    for block in document:
        columns: list[tuple[str, list[str]]] = []
        for item in block:
            if isinstance(item.pair, tuple):
                tag, value = item.pair
                columns.append((tag, [value]))
            elif item.loop:
                values, width = item.loop.values, item.loop.width()
                columns.extend((tag, values[i::width]) for i, tag in enumerate(item.loop.tags))
        wanted = [
            (tag, [cif.as_string(value) for value in values])
            for tag, values in columns
            if tag.lower().startswith(tuple(request["prefixes"]))
        ]
        blocks.append({"name": block.name, "columns": wanted})
    return blocks


def hall_operations(symbol: str) -> list[str]:
    import gemmi

    try:
        return [operation.triplet() for operation in gemmi.symops_from_hall(symbol)]
    except (ValueError, RuntimeError):
        return []


def group_settings(name: str) -> list[dict[str, object]]:
    """The group of a Hermann-Mauguin name or a number, with each origin choice and on either rhombohedral axes."""
    import gemmi

    group = gemmi.find_spacegroup_by_name(name)
    return [
        {"name": each.xhm(), "operations": [operation.triplet() for operation in each.operations()]}
        for each in gemmi.spacegroup_table()
        if group and each.hm == group.hm
    ]


serve(band_path, space_group, cif_blocks, hall_operations, group_settings)
