"""Hands a mesh to the core."""

from typing import NamedTuple

import numpy as np

from cleave import arrays
from cleave.cell_types import CELL_TYPES
from cleave.mesh import GroupKey, Mesh


class Listing(NamedTuple):
    """A mesh as the core takes it."""

    points: arrays.Reals
    blocks: list[tuple[int, int, int, arrays.Integers]]  # shape, order, nodes of each cell, and all cells' nodes
    groups: list[tuple[str, int, arrays.Integers, arrays.Integers]]  # name, number, points, cells
    cell_data: list[tuple[str, arrays.Integers]]


def _name_and_number(key: GroupKey) -> tuple[str, int]:
    return (key, -1) if isinstance(key, str) else ("", key)


def list_mesh(mesh: Mesh) -> Listing:
    mesh = mesh.with_groups_as_cells()
    none = np.zeros(0, np.int64)
    members = [(key, none, cells) for key, cells in mesh.groups.items()]
    members += [(key, points, none) for key, points in mesh.point_groups.items()]
    kinds = ((CELL_TYPES[name], block) for name, block in mesh.blocks.items())
    return Listing(
        np.ascontiguousarray(arrays.padded(mesh.points, 3)),
        [(kind.shape, kind.order, kind.nodes, block.ravel()) for kind, block in kinds],
        [(*_name_and_number(key), points, cells) for key, points, cells in members],
        list(mesh.cell_data.items()),
    )


def looks_like_points(mesh: Mesh, key: GroupKey) -> bool:
    """Whether a group of cells would be a stretch of the outline, were its numbers those of points."""
    members = mesh.groups.get(key)
    blocks = [block[:, :3] for name, block in mesh.blocks.items() if name.startswith("triangle")]
    if members is None or np.ndim(members) != 1 or not blocks or np.max(members, initial=0) >= sum(map(len, blocks)):
        return False
    sides = np.sort(np.concatenate(blocks)[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides[np.isin(sides, members).any(axis=1)], axis=0, return_counts=True)
    return len(members) > 0 and bool(np.isin(members, edges[uses == 1]).all())
