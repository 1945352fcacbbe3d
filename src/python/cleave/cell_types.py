"""The kinds of cell that a mesh may have, by meshio's names."""

from typing import NamedTuple


class CellType(NamedTuple):
    nodes: int
    dimension: int
    order: int
    shape: int  # CellShape in meshes/reading/listing.hpp
    vtk: int


CELL_TYPES = {
    "tetra": CellType(nodes=4, dimension=3, order=1, shape=5, vtk=10),
    "tetra10": CellType(nodes=10, dimension=3, order=2, shape=5, vtk=24),
    "wedge": CellType(nodes=6, dimension=3, order=1, shape=6, vtk=13),
    "triangle": CellType(nodes=3, dimension=2, order=1, shape=3, vtk=5),
    "triangle6": CellType(nodes=6, dimension=2, order=2, shape=3, vtk=22),
    "quad": CellType(nodes=4, dimension=2, order=1, shape=4, vtk=9),
    "quad8": CellType(nodes=8, dimension=2, order=2, shape=4, vtk=23),
    "quad9": CellType(nodes=9, dimension=2, order=2, shape=4, vtk=28),
    "line": CellType(nodes=2, dimension=1, order=1, shape=2, vtk=3),
    "line3": CellType(nodes=3, dimension=1, order=2, shape=2, vtk=21),
    "vertex": CellType(nodes=1, dimension=0, order=1, shape=1, vtk=1),
}
NAME_OF_VTK_TYPE = {kind.vtk: name for name, kind in CELL_TYPES.items()}
