"""Draws the pictures of docs/gallery.md that no other section draws."""

from collections.abc import Iterator

from .figures import Figure, below
from .pictures import save_structure
from .runs import Runner
from .sections import section


@section
def built_in_structures(run: Runner) -> Iterator[Figure]:
    for name in ("cable_net", "hypar_membrane", "plane_frame", "space_frame"):
        structure = run(name)
        save_structure(structure, name)
        yield below(f"`{name}`: `imbalance`", structure.summary["imbalance"], 1e-6)
