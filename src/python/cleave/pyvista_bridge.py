"""To and from PyVista."""

from typing import Any

import numpy as np

from cleave.arrays import Array, Integers, Reals, is_label, padded
from cleave.cell_types import CELL_TYPES
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.optional import require


def read(source: Any) -> Mesh:
    if not hasattr(source, "cast_to_unstructured_grid"):
        raise BadInput(f"the type {type(source).__name__} is no PyVista mesh. Give one, or a MultiBlock's combine().")
    grid = source.cast_to_unstructured_grid()
    types = np.asarray(grid.celltypes)
    unknown = set(np.unique(types).tolist()) - {kind.vtk for kind in CELL_TYPES.values()}
    if unknown or not types.size:
        what = f"cells of VTK's type {min(unknown)}, which cleave has not" if unknown else "no cells"
        raise BadInput(f"the PyVista mesh has {what}. Give triangles, as its triangulate() makes them.")
    chosen = {name: np.flatnonzero(types == kind.vtk) for name, kind in CELL_TYPES.items() if kind.vtk in types}
    order = np.concatenate(list(chosen.values()))
    cells = grid.cells_dict
    cell_data = {name: np.asarray(values)[order] for name, values in grid.cell_data.items() if name[:3] != "vtk"}
    return Mesh(
        grid.points,
        {name: cells[CELL_TYPES[name].vtk] for name in chosen},
        {name: values for name, values in cell_data.items() if _is_mask(values)},
        {name: values for name, values in grid.point_data.items() if _is_mask(values)},
        {name: values for name, values in cell_data.items() if is_label(values, len(order))},
    )


def write(mesh: Mesh) -> Any:
    mesh = mesh.with_groups_as_cells()
    point_masks = {str(key): _mask(points, len(mesh.points)) for key, points in mesh.point_groups.items()}
    cell_masks = {str(key): _mask(cells, mesh.cell_count) for key, cells in mesh.groups.items()}
    return make_grid(mesh.points, mesh.blocks, point_masks, cell_masks | mesh.cell_data)


def make_grid(
    points: Reals, blocks: dict[str, Integers], point_data: dict[str, Array], cell_data: dict[str, Array]
) -> Any:
    cells = np.concatenate([np.insert(block, 0, block.shape[1], axis=1).ravel() for block in blocks.values()])
    types = np.concatenate([np.full(len(block), CELL_TYPES[name].vtk, np.uint8) for name, block in blocks.items()])
    grid = require("pyvista", "to_pyvista").UnstructuredGrid(cells, types, padded(points, 3))
    for name, values in point_data.items():
        grid.point_data[name] = values
    for name, values in cell_data.items():
        grid.cell_data[name] = values.copy()
    return grid


def _is_mask(values: Array) -> bool:
    return values.dtype == bool and values.ndim == 1


def _mask(members: Integers, count: int) -> Array:
    return np.bincount(members, minlength=count) > 0
