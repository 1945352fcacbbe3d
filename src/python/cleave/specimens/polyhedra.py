"""The edges and faces of Voronoi grains that a box cuts off. The element size is 1."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay, KDTree

from cleave.arrays import Integers, Reals
from cleave.specimens.vectors import inner

OUTWARD = np.kron(np.eye(3), [[-1], [1]])  # the normals of the box's sides: the low and the high one for x, y and z


@dataclass(frozen=True)
class Polyhedra:
    """Each edge and face once, those on the box included."""

    edges: Reals  # their ends, of shape (n, 2, 3)
    triangles: Reals  # their corners, of shape (n, 3, 3); each face is a fan of them
    normals: Reals  # of the triangles


class Tessellation:
    """The Voronoi grains of `seeds`, which `stretch` takes from a space where they are equiaxed to the specimen's."""

    def __init__(self, seeds: Reals, stretch: Reals) -> None:
        self._seeds, self._unstretch = seeds, np.linalg.inv(stretch)

    def grain_at(self, points: Reals) -> Integers:
        """The index of each point's seed."""
        grains: Integers = KDTree(self._seeds).query(points @ self._unstretch)[1]
        return grains

    def cut_by_box(self, size: Reals) -> Polyhedra:
        """Returns what lies in the box from the origin to `size`."""
        starts, neighbors = Delaunay(self._seeds).vertex_neighbor_vertices
        edges, triangles, face_normals = [], [], []
        for grain in range(len(self._seeds)):
            others = neighbors[starts[grain] : starts[grain + 1]]
            normals, levels = self._planes(grain, others, size)
            ends, sides = _edges_inside(normals, levels)
            # The first of the grains that share an edge or a face lists it.
            is_own = np.concatenate([others > grain, np.ones(len(OUTWARD), dtype=bool)])
            edges.append(ends[is_own[sides].all(axis=1)])
            edge, which = np.nonzero(is_own[sides])
            triangles.append(_fans(ends[edge], sides[edge, which]))
            face_normals.append(normals[sides[edge, which]])
        return Polyhedra(np.concatenate(edges), np.concatenate(triangles), np.concatenate(face_normals))

    def _planes(self, grain: int, others: Integers, size: Reals) -> tuple[Reals, Reals]:
        """Returns the unit normals n and the levels d for which n · x ≤ d in the grain. The box's sides come last."""
        apart = self._seeds[others] - self._seeds[grain]
        normals = np.concatenate([apart @ self._unstretch.T, OUTWARD])
        levels = np.concatenate([inner(apart, self._seeds[grain] + apart / 2), np.maximum(OUTWARD @ size, 0)])
        lengths = np.linalg.norm(normals, axis=1)
        return normals / lengths[:, None], levels / lengths


def _edges_inside(normals: Reals, levels: Reals) -> tuple[Reals, Integers]:
    """Clips the line in which each two planes meet by all the others. Returns what is left, and its two planes."""
    cosines = normals @ normals.T
    a, b = np.nonzero(np.triu(np.abs(cosines) < 1 - 1e-12))
    along = np.cross(normals[a], normals[b])
    start = np.cross(levels[a, None] * normals[b] - levels[b, None] * normals[a], along)
    start /= inner(along, along)[:, None]
    room, rate = levels - start @ normals.T, along @ normals.T
    room[np.arange(len(a)), a] = room[np.arange(len(a)), b] = np.inf
    rate[rate == 0] = 1e-100
    first = np.where(rate < 0, room / rate, -np.inf).max(axis=1)
    last = np.where(rate > 0, room / rate, np.inf).min(axis=1)
    left = first < last
    ends = start[left, None] + np.column_stack([first, last])[left, :, None] * along[left, None]
    return ends, np.column_stack([a, b])[left]


def _fans(ends: Reals, faces: Integers) -> Reals:
    """Joins each edge of some convex faces to one corner of its face."""
    _, first, face = np.unique(faces, return_index=True, return_inverse=True)
    return np.concatenate([ends, ends[first[face], :1]], axis=1)
