"""What to simulate."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cleave import _core, tree
from cleave.errors import BadInput
from cleave.listing import Listing, list_mesh, looks_like_points
from cleave.mesh import GroupKey, Mesh
from cleave.monitor import Monitor

_MESH_SOURCES = ("file", "geometry", "generate", "nodes")


class Source(NamedTuple):
    """A case as the core takes it."""

    root: tree.Node
    name: str
    folder: Path
    mesh: Listing | None


class Case:
    """A case, with the tables and keys of a case file.

    `case["time.end"]` reads, sets or deletes a key, named as after the command's `--set`. Values may be NumPy's too.
    Keys are checked when the case runs, or by `cleave.check`. A case holds no defaults, so reading a key that it does
    not set raises `KeyError`.

    Args:
        source: The name of a built-in case, the path of a TOML file, a dict shaped like one, or a case to copy.

    Raises:
        BadInput: There is no such case, or it cannot be read.
    """

    __slots__ = ("_folder", "_mesh", "_name", "_root")  # so that `case.seed = 3` is an error

    def __init__(self, source: CaseLike) -> None:
        self._root: tree.Table
        self._mesh: Mesh | None = None
        self._name, self._folder = "case", Path()
        if isinstance(source, Case):
            self._root, self._mesh = copy.deepcopy((source._root, source._mesh))
            self._name, self._folder = source._name, source._folder
        elif isinstance(source, Mapping):
            mesh = source.get("mesh")
            is_keys = mesh is None or isinstance(mesh, Mapping)
            self._root = tree.from_node(tree.to_node(source if is_keys else {**source, "mesh": None}, "", ("case", 0)))
            if not is_keys:
                self.mesh = mesh
        elif isinstance(source, str | os.PathLike) and "\0" not in os.fspath(source):
            root, self._name, folder = _core.read_case(os.fspath(source))
            self._root, self._folder = tree.from_node(root), folder.absolute()
        else:
            raise BadInput(f"a case cannot be made of {source!r:.60}. Give a built-in name, a path or a dict.")

    @property
    def mesh(self) -> Mesh | None:
        """A mesh in memory, or None. It may be set to a `Mesh`, or to a meshio or PyVista mesh.

        If the case had a mesh of its own, setting this drops the other keys of `[mesh]` too, all but `order` and
        `refine`.
        """
        return self._mesh

    @mesh.setter
    def mesh(self, mesh: Any) -> None:
        self._mesh = None if mesh is None else as_mesh(mesh)
        table = self._root.get("mesh")
        if mesh is not None and isinstance(table, dict) and any(key in table for key in _MESH_SOURCES):
            for key in table.keys() - {"order", "refine"}:
                del table[key]

    def __getitem__(self, key: str) -> Any:
        if key == "mesh" and self._mesh is not None and key not in self._root:
            raise KeyError("mesh: the case sets no keys of this table. Its mesh is in memory, as case.mesh.")
        return tree.read(self._root, key)

    def __setitem__(self, key: str, value: Any) -> None:
        if key == "mesh" and not isinstance(value, Mapping):
            self.mesh = value
            return
        checked = tree.from_node(tree.to_node(value, str(key)))
        tree.put(*tree.find(self._root, key, create=True), checked)

    def __delitem__(self, key: str) -> None:
        self[key]  # raises KeyError
        holder, place = tree.find(self._root, key, create=True)
        del holder[place]

    def __contains__(self, key: str) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(self._root)

    def get(self, key: str, default: Any = None) -> Any:
        """The key's value, or `default` if the case does not set it."""
        try:
            return self[key]
        except KeyError:
            return default

    def update(self, values: Mapping[str, Any]) -> None:
        """Sets several keys, as in `case.update({"seed": 2, "time.end": 8e-6})`."""
        for key, value in values.items():
            self[key] = value

    def copy(self) -> Case:
        """A case that can be changed on its own."""
        return Case(self)

    __copy__ = copy

    def to_dict(self) -> dict[str, Any]:
        """A copy of its keys, shaped like the TOML. It has no mesh in memory, and forgets the folder of its file."""
        result: dict[str, Any] = tree.to_plain(tree.to_node(self._root))
        return result

    def __repr__(self) -> str:
        return f"<cleave.Case {self._name}: {', '.join(self._root)}{'' if self._mesh is None else '; mesh in memory'}>"


CaseLike = Case | str | os.PathLike[str] | Mapping[str, Any]


def examples() -> dict[str, str]:
    """The names of the built-in cases, each with its title."""
    return _core.examples()


def to_source(like: CaseLike, monitor: Monitor) -> Source:
    case = like if isinstance(like, Case) else Case(like)
    source = Source(
        tree.to_node(case._root), case._name, case._folder, None if case.mesh is None else list_mesh(case.mesh)
    )
    if case.mesh is not None:
        for group in _groups_of_boundaries(case.to_dict().get("boundary", [])):
            if looks_like_points(case.mesh, group):
                monitor.warn(
                    f"group {group!r} is read as a list of cells, but its numbers are those of points on the outline. "
                    "If they are meant as points, move it from groups to point_groups."
                )
    return source


def _groups_of_boundaries(boundaries: Any) -> list[GroupKey]:
    """The core has yet to check them."""
    tables = boundaries if isinstance(boundaries, list) else [boundaries]
    selections = (table.get("on") for table in tables if isinstance(table, dict))
    return [key for on in selections for key in (on if isinstance(on, list) else [on]) if isinstance(key, str | int)]


def as_mesh(mesh: Any) -> Mesh:
    if isinstance(mesh, Mesh):
        return mesh
    if hasattr(mesh, "cell_sets"):
        return Mesh.from_meshio(mesh)
    if hasattr(mesh, "cast_to_unstructured_grid"):
        return Mesh.from_pyvista(mesh)
    raise BadInput(
        f"mesh: a value of type {type(mesh).__name__} is not one. Give a cleave.Mesh, or a meshio or PyVista mesh; "
        'for a file, set case["mesh.file"].'
    )
