"""To and from meshio."""

from typing import Any

import numpy as np

from cleave.arrays import Array, Integers, Reals, is_label, padded
from cleave.cell_types import CELL_TYPES
from cleave.errors import BadInput
from cleave.mesh import GroupKey, Mesh
from cleave.optional import require


def read(source: Any) -> Mesh:
    if not hasattr(source, "cell_sets"):
        raise BadInput(f"the type {type(source).__name__} is no meshio mesh. Give one, as meshio.read returns it.")
    # Blocks of one kind are joined, and the body's come first.
    kinds = sorted(dict.fromkeys(block.type for block in source.cells), key=_dimension, reverse=True)
    order = [k for kind in kinds for k, block in enumerate(source.cells) if block.type == kind]
    starts = dict(zip(order, np.cumsum([0] + [len(source.cells[k]) for k in order]), strict=False))
    blocks = {kind: np.concatenate([block.data for block in source.cells if block.type == kind]) for kind in kinds}
    data = {name: np.concatenate([np.ravel(parts[k]) for k in order]) for name, parts in source.cell_data.items()}

    groups: dict[GroupKey, Array] = {}
    if "gmsh:physical" in data:
        dimensions = np.concatenate([np.full(len(block), _dimension(kind)) for kind, block in blocks.items()])
        groups = _physical_groups(data["gmsh:physical"], dimensions, source.field_data)
    for name, parts in source.cell_sets.items():
        members = [starts[k] + np.asarray(parts[k], np.int64) for k in order if k < len(parts) and parts[k] is not None]
        if members and not name.startswith("gmsh:"):
            groups[name] = np.concatenate(members)
    count = sum(map(len, blocks.values()))
    labels = {name: values for name, values in data.items() if is_label(values, count) and "gmsh:" not in name}
    return Mesh(source.points, blocks, groups, source.point_sets, labels)


def write(mesh: Mesh) -> Any:
    mesh = mesh.with_groups_as_cells()
    result = make_mesh(mesh.points, mesh.blocks, {}, mesh.cell_data)
    ends = np.cumsum([0, *map(len, mesh.blocks.values())])
    for key, cells in mesh.groups.items():
        block_of = np.searchsorted(ends, cells, side="right") - 1
        result.cell_sets[str(key)] = [cells[block_of == k] - ends[k] for k in range(len(mesh.blocks))]
    result.point_sets = {str(key): points for key, points in mesh.point_groups.items()}
    return result


def make_mesh(
    points: Reals, blocks: dict[str, Integers], point_data: dict[str, Array], cell_data: dict[str, Array]
) -> Any:
    borders = np.cumsum([len(block) for block in blocks.values()])[:-1]
    return require("meshio", "to_meshio").Mesh(
        padded(points, 3),
        [(name, block.copy()) for name, block in blocks.items()],
        point_data=point_data,
        cell_data={name: np.split(values.copy(), borders) for name, values in cell_data.items()},
    )


def _dimension(kind: str) -> int:
    return CELL_TYPES[kind].dimension if kind in CELL_TYPES else 3  # Mesh refuses it by name


def _physical_groups(tags: Array, dimensions: Array, field_data: dict[str, Array]) -> dict[GroupKey, Array]:
    """Gmsh counts the groups of each dimension on their own."""
    names = {tuple(map(int, value)): name for name, value in field_data.items() if np.shape(value) == (2,)}
    groups: dict[GroupKey, Array] = {}
    for tag, dimension in np.unique(np.column_stack([tags, dimensions])[tags > 0], axis=0).tolist():
        key = names.get((tag, dimension), int(tag))
        cells = np.flatnonzero((tags == tag) & (dimensions == dimension))
        groups[key] = np.concatenate([groups[key], cells]) if key in groups else cells
    return groups
