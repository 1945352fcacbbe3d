"""The CSV files of a result, as arrays."""

import csv
import io

import numpy as np

from cleave.arrays import Array

Columns = dict[str, Array]

_COUNTS = {
    *("cohesive_inserted", "cohesive_broken", "fragments", "id", "elements", "count", "iteration"),
    *("node", "node_1", "node_2", "node_3", "member", "triangle"),
}
_FLAGS = {"shear", "slack", "wrinkled"}


def read_columns(text: str) -> Columns:
    lines = io.StringIO(text)
    names = [_without_guard(name) for name in next(csv.reader(lines), [])]
    if not names:
        raise ValueError("it is empty")
    types = [(str(k), "U16" if name == "kind" else float) for k, name in enumerate(names)]
    has_rows = lines.tell() < len(text)
    rows = np.loadtxt(lines, dtype=types, delimiter=",", ndmin=1) if has_rows else np.zeros(0, types)
    return {
        name: rows[str(k)].astype(np.int64 if name in _COUNTS else bool if name in _FLAGS else rows.dtype[k])
        for k, name in enumerate(names)
    }


def _without_guard(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return name[1:] if name.startswith("'") and name[1:].lstrip().startswith(tuple("=+-@")) else name
