"""The body at one time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from cleave import meshio_bridge, pyvista_bridge
from cleave.arrays import Array, Integers, Reals, padded
from cleave.cell_types import CELL_TYPES, NAME_OF_VTK_TYPE
from cleave.mesh import main_block

_LABELS = ("fragment", "material", "member", "section", "slack", "wrinkled")
_COLUMNS_IN_A_PLANE = {"displacement": 2, "velocity": 2, "stress": 4}
_COLUMNS_IN_VTK = {"displacement": 3, "velocity": 3, "stress": 6}


class Grid(TypedDict):
    """As outputs/grid.hpp has it."""

    time: float
    points: Reals
    cell_types: Array
    offsets: Array
    connectivity: Array
    point_data: dict[str, Array]
    cell_data: dict[str, Array]


class Frame:
    """The body at one time, with the fields of a frame's file. Its arrays are copies, since nodes split.

    Each field is an attribute, and an item of `point_data` or `cell_data`. Vectors have two columns in a plane, and
    three in a solid.

    Attributes:
        time: That of the simulation.
        points: Where the nodes were before the body deformed. A node that has split is listed once for each side.
        blocks: The nodes of the cells, by meshio's name for their kind.
        cracks: A frame of the cohesive elements, with their `damage`, `opening` and `slip`; or None if the run has no
            such frames. Each is a line, or in a solid a triangle.
    """

    displacement: Reals
    velocity: Reals
    stress: Reals
    """Cauchy's, at each node: xx, yy, zz, xy, and in a solid yz, xz."""
    principal_stress: Reals
    temperature: Reals
    plastic_strain: Reals
    fragment: Integers
    """For each cell, its piece's id in `Result.fragments`."""
    material: Integers
    damage: Reals
    """Of a frame of `cracks`, as are `opening` and `slip`."""
    opening: Reals
    slip: Reals

    def __init__(self, grid: Grid, cracks: Grid | None = None, *, is_plane: bool = True) -> None:
        kinds, firsts = np.unique(grid["cell_types"], return_index=True)
        names = [NAME_OF_VTK_TYPE[kind] for kind in kinds[np.argsort(firsts)]] or ["line" if is_plane else "triangle"]
        is_plane = is_plane and all(CELL_TYPES[name].dimension < 3 for name in names)
        chosen = {name: np.flatnonzero(grid["cell_types"] == CELL_TYPES[name].vtk) for name in names}
        order = np.concatenate(list(chosen.values()))

        self.time = float(grid["time"])
        self.points: Reals = np.ascontiguousarray(grid["points"][:, : 2 if is_plane else 3])
        self.blocks: dict[str, Integers] = {
            name: grid["connectivity"][grid["offsets"][cells, None] + np.arange(CELL_TYPES[name].nodes)].astype(
                np.int64
            )
            for name, cells in chosen.items()
        }
        self.point_data: dict[str, Array] = {
            name: np.ascontiguousarray(values[:, : _COLUMNS_IN_A_PLANE[name]])
            if is_plane and name in _COLUMNS_IN_A_PLANE
            else values
            for name, values in grid["point_data"].items()
        }
        self.cell_data: dict[str, Array] = {
            name: values[order].astype(np.int64 if name in _LABELS else float)
            for name, values in grid["cell_data"].items()
        }
        self.cracks = None if cracks is None else Frame(cracks, is_plane=is_plane)

    @property
    def cells(self) -> Integers:
        """The cells of the highest dimension, if they are of one kind. A quadratic cell lists its corners first."""
        return main_block(self.blocks)

    def _field(self, name: str) -> Array:
        fields: dict[str, Array] = vars(self).get("point_data", {}) | vars(self).get("cell_data", {})
        if name not in fields:
            raise AttributeError(f"this frame has no {name!r}. Its fields are {', '.join(fields)}.")
        return fields[name]

    if not TYPE_CHECKING:  # which would accept any misspelling
        __getattr__ = _field

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.point_data, *self.cell_data]

    def to_pyvista(self) -> Any:
        """A `pyvista.UnstructuredGrid`. Its `warp_by_vector("displacement")` is the deformed body."""
        return pyvista_bridge.make_grid(self.points, self.blocks, self._vtk_point_data(), self.cell_data)

    def to_meshio(self) -> Any:
        """A `meshio.Mesh`."""
        return meshio_bridge.make_mesh(self.points, self.blocks, self._vtk_point_data(), self.cell_data)

    def __repr__(self) -> str:
        fields = ", ".join([*self.point_data, *self.cell_data])
        return f"<cleave.Frame at t = {self.time:g}: {len(self.points):,} points; {fields}>"

    def _vtk_point_data(self) -> dict[str, Array]:
        return {
            name: padded(values, _COLUMNS_IN_VTK[name]) if name in _COLUMNS_IN_VTK else values.copy()
            for name, values in self.point_data.items()
        }
