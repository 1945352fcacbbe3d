"""A mesh in memory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cleave import arrays
from cleave.arrays import Integers, Reals
from cleave.cell_types import CELL_TYPES
from cleave.errors import BadInput

# A group has a name, or a number as Gmsh's may.
GroupKey = str | int
_TYPE_OF_GROUP_ROW = {2: "line", 3: "triangle", 4: "quad"}


class Mesh:
    """Points, cells and named groups, for `Case.mesh`. It keeps copies of the arrays. All indices count from 0.

    Args:
        points: An array of shape (n, 2), or (n, 3) for a structure or a solid.
        cells: The points of each cell. Rows of 3 or 6 are triangles, and rows of 2 lines. For any other kind, or for
            several, give a dict by meshio's names, such as `{"tetra": ...}`. Cells then count in the dict's order.
        groups: What a case's `on` can name. Each is a list of cells, a mask over the cells, or an array of shape (k, 2)
            that gives edges by their points. A solid's faces are rows of 3 or 4 points.
        point_groups: The same for lists or masks of points.
        cell_data: An integer for each cell, such as its grain, which `on` selects as in `"grain=3"`.

    Raises:
        BadInput: An array has the wrong shape, a value that is not finite, or an index out of range.
    """

    def __init__(
        self,
        points: ArrayLike,
        cells: ArrayLike | Mapping[str, ArrayLike],
        groups: Mapping[Any, ArrayLike] | None = None,
        point_groups: Mapping[Any, ArrayLike] | None = None,
        cell_data: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.points: Reals = arrays.numbers(points, "points").astype(np.float64)
        if self.points.ndim != 2 or self.points.shape[1] not in (2, 3):
            raise BadInput(f"points: its shape is {self.points.shape}. Give a row of x, y or of x, y, z for each.")
        self.blocks: dict[str, Integers] = _read_blocks(cells, self.points)
        self.groups: dict[GroupKey, Integers] = {
            key: self._read_group(key, members) for key, members in _by_key(groups, "groups").items()
        }
        self.point_groups: dict[GroupKey, Integers] = {
            key: arrays.indices(members, len(self.points), "point", f"point group {key!r}").ravel()
            for key, members in _by_key(point_groups, "point_groups").items()
        }
        self.cell_data: dict[str, Integers] = {
            str(name): self._read_cell_data(name, values) for name, values in _by_key(cell_data, "cell_data").items()
        }

    @property
    def cells(self) -> Integers:
        """The cells of the highest dimension, if they are of one kind. `blocks` has every kind, by its name."""
        return main_block(self.blocks)

    @property
    def cell_count(self) -> int:
        """Of every kind."""
        return sum(len(block) for block in self.blocks.values())

    def copy(self) -> Mesh:
        """A copy, which is checked again."""
        return Mesh(self.points, self.blocks, self.groups, self.point_groups, self.cell_data)

    def with_groups_as_cells(self) -> Mesh:
        """A copy in which the edges and faces of groups are cells, as they are in a mesh file. Their data is 0."""
        mesh = self.copy()
        added: dict[str, list[Integers]] = {}
        ranges = {}
        for key, rows in mesh.groups.items():
            if rows.ndim == 2:
                name = _TYPE_OF_GROUP_ROW[rows.shape[1]]
                ranges[key] = name, len(mesh.blocks.get(name, ())) + sum(map(len, added.setdefault(name, [])))
                added[name].append(rows)
        blocks = {name: [block] for name, block in mesh.blocks.items()}
        for name, parts in added.items():
            blocks.setdefault(name, []).extend(parts)
        joined = {name: np.concatenate(parts) for name, parts in blocks.items()}
        starts = dict(zip(joined, np.cumsum([0, *map(len, joined.values())]), strict=False))
        places = np.concatenate([starts[name] + np.arange(len(block)) for name, block in mesh.blocks.items()])

        mesh.blocks = joined
        for key, members in mesh.groups.items():
            first = starts[ranges[key][0]] + ranges[key][1] if key in ranges else None
            mesh.groups[key] = places[members] if first is None else first + np.arange(len(members))
        for name, values in mesh.cell_data.items():
            mesh.cell_data[name] = np.zeros(mesh.cell_count, np.int64)
            mesh.cell_data[name][places] = values
        return mesh

    @staticmethod
    def from_meshio(mesh: Any) -> Mesh:
        """Its sets and Gmsh's physical groups become groups, and its arrays of whole numbers cell data."""
        from cleave import meshio_bridge

        return meshio_bridge.read(mesh)

    def to_meshio(self) -> Any:
        """A `meshio.Mesh`, with the groups as sets."""
        from cleave import meshio_bridge

        return meshio_bridge.write(self)

    @staticmethod
    def from_pyvista(mesh: Any) -> Mesh:
        """Its arrays of flags become groups, and its cell arrays of whole numbers cell data."""
        from cleave import pyvista_bridge

        return pyvista_bridge.read(mesh)

    def to_pyvista(self) -> Any:
        """A `pyvista.UnstructuredGrid`, with the groups as arrays of flags."""
        from cleave import pyvista_bridge

        return pyvista_bridge.write(self)

    def __repr__(self) -> str:
        cells = ", ".join(f"{len(block):,} {name} cells" for name, block in self.blocks.items())
        return f"<cleave.Mesh: {len(self.points):,} points, {cells}; groups {[*self.groups, *self.point_groups]}>"

    def _read_group(self, key: GroupKey, members: ArrayLike) -> Integers:
        what = f"group {key!r}"
        array = arrays.numbers(members, what)
        if array.ndim == 1:
            return arrays.indices(array, self.cell_count, "cell", what)
        is_flat = self.points.shape[1] == 2
        if array.ndim != 2 or array.shape[1] not in ((2,) if is_flat else _TYPE_OF_GROUP_ROW):
            raise BadInput(
                f"{what}: its shape is {array.shape}. Give a list of cells, or a row of points for each edge"
                + ("." if is_flat else " or face.")
            )
        rows = arrays.indices(array, len(self.points), "point", what)
        if self.blocks.keys() == {"line"} and rows.shape[1] == 2:
            lines = set(map(frozenset, self.blocks["line"].tolist()))
            for row in rows.tolist():
                if frozenset(row) not in lines:
                    raise BadInput(f"{what}: no cell joins the points {row}. Add that line to the cells.")
        return rows

    def _read_cell_data(self, name: GroupKey, values: ArrayLike) -> Integers:
        array = arrays.integers(values, f"cell data {name!r}")
        if array.shape != (self.cell_count,):
            raise BadInput(
                f"cell data {name!r}: its shape is {array.shape}. Give a value for each of the {self.cell_count} cells."
            )
        return array


def main_block(blocks: dict[str, Integers]) -> Integers:
    highest = max(CELL_TYPES[name].dimension for name in blocks)
    names = [name for name in blocks if CELL_TYPES[name].dimension == highest]
    if len(names) > 1:
        raise BadInput(f"cells: there are {' and '.join(names)} cells. Take each kind from `blocks`.")
    return blocks[names[0]]


def _by_key(table: Mapping[Any, ArrayLike] | None, what: str) -> dict[GroupKey, ArrayLike]:
    if table is None:
        return {}
    if not isinstance(table, Mapping):
        raise BadInput(f'{what}: this is of type {type(table).__name__}. Give a dict, such as {{"top": [...]}}.')
    for key in table:
        is_number = isinstance(key, int | np.integer) and 0 <= key < 2**31
        if not is_number and not (isinstance(key, str) and key.strip() and key.isprintable()):
            raise BadInput(f"{what}: {key!r} cannot be a name. Use printable text, or a number from 0.")
    return {str(key) if isinstance(key, str) else int(key): value for key, value in table.items()}


def _read_blocks(cells: ArrayLike | Mapping[str, ArrayLike], points: Reals) -> dict[str, Integers]:
    blocks = {}
    for name, rows in cells.items() if isinstance(cells, Mapping) else [(_guess_type(cells, points), cells)]:
        if name not in CELL_TYPES:
            raise BadInput(f"cells: cleave has no {name!r} cells. Mesh it with {', '.join(CELL_TYPES)}.")
        block = blocks[name] = arrays.indices(rows, len(points), "point", "cells")
        if block.ndim != 2 or block.shape[1] != CELL_TYPES[name].nodes:
            raise BadInput(
                f"cells: their shape is {block.shape}. Give {CELL_TYPES[name].nodes} points for each {name}."
            )
    if not any(map(len, blocks.values())):
        raise BadInput("cells: there are none. Give a row of points for each.")
    return blocks


def _guess_type(cells: ArrayLike, points: Reals) -> str:
    shape = arrays.numbers(cells, "cells").shape
    is_flat = points.shape[1] == 2 or not points[:, 2].any()
    names = {2: "line", 3: "triangle"} | ({4: "quad", 6: "triangle6"} if is_flat else {})
    if len(shape) != 2 or shape[1] not in names:
        raise BadInput(
            f"cells: their shape is {shape}. Give a row of 3 points for each triangle, or name the kind, as in "
            '{"tetra": cells}.'
        )
    return names[shape[1]]
