"""Reads back the frames of a result folder.

These are always raw, uncompressed VTU files. meshio is optional, and fails on the one of a body that has no cracks yet.
"""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from cleave.arrays import Array
from cleave.errors import BadInput
from cleave.frame import Grid

_SIZE_BYTES = 8  # before each array


def list_frames(folder: Path) -> list[tuple[float, list[Path]]]:
    """The time of each, with the file of its body and that of its cracks."""
    if (folder / "structure.vtu").exists():
        return [(0.0, [folder / "structure.vtu"])]
    frames: dict[float, list[Path]] = {}
    if (folder / "frames.pvd").exists():
        for part in ElementTree.parse(folder / "frames.pvd").iter("DataSet"):
            frames.setdefault(float(part.attrib["timestep"]), []).append(folder / part.attrib["file"])
    return list(frames.items())


def read_grid(path: Path) -> Grid:
    try:
        head, _, tail = path.read_bytes().partition(b'<AppendedData encoding="raw">')
        return _parse(ElementTree.fromstring(head + b"</VTKFile>"), memoryview(tail)[tail.index(b"_") + 1 :])
    except (OSError, ValueError, KeyError, ElementTree.ParseError) as error:
        raise BadInput(f"{path}: this frame cannot be read ({error}). Restore it as the run left it.") from None


def _parse(root: Any, data: memoryview) -> Grid:
    if "compressor" in root.attrib:
        raise ValueError("another program has saved it")

    def arrays_in(tag: str) -> dict[str, Array]:
        named = {}
        for entry in root.iterfind(f".//{tag}/DataArray"):
            start = int(entry.attrib["offset"]) + _SIZE_BYTES
            size = int.from_bytes(data[start - _SIZE_BYTES : start], "little")
            kind = np.dtype(entry.attrib["type"].lower())
            values = np.frombuffer(data, kind, size // kind.itemsize, start).copy()
            columns = int(entry.get("NumberOfComponents", 1))
            named[entry.attrib["Name"]] = values.reshape(-1, columns) if columns > 1 else values
        return named

    cells = arrays_in("Cells")
    return {
        "time": arrays_in("FieldData")["time"].item(),
        "points": arrays_in("Points")["Points"],
        "cell_types": cells["types"],
        "offsets": np.insert(cells["offsets"], 0, 0),
        "connectivity": cells["connectivity"],
        "point_data": arrays_in("PointData"),
        "cell_data": arrays_in("CellData"),
    }
