"""Places nodes on the corners, edges and faces of polyhedra in a box, and then inside them. The element size is 1.

Each kind keeps clear of the kinds before it, so that Delaunay's tetrahedra follow the faces. Where two corners or edges
nearly meet, only one gets nodes, and so no short edge or narrow face is left to set the time step.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from cleave.arrays import Integers, Reals
from cleave.specimens.network import divide, thin
from cleave.specimens.polyhedra import Polyhedra
from cleave.specimens.vectors import Flags, expand

CORNER_GAP = 0.45  # the least distance between nodes on corners and edges
GAP = 0.72  # and from any other node
SIDE_CLEARANCE = 0.4  # of a node from a side of the box that it is not on
EDGE_CLEARANCE = 0.5  # of a face's node from the edges
FACE_CLEARANCE = 0.75  # of an inner node from the faces
THROWS = 20  # candidates for each unit of length, area or volume
BATCHES = 6


@dataclass(frozen=True)
class Nodes:
    """Points, and for each the matrix that projects a move onto its edge or face."""

    points: Reals
    slides: Reals


def place_nodes(size: Reals, polyhedra: Polyhedra, rng: np.random.Generator) -> Nodes:
    """Returns nodes for the box from the origin to `size`."""
    starts, spans = polyhedra.edges[:, 0], polyhedra.edges[:, 1] - polyhedra.edges[:, 0]
    lengths = np.maximum(np.linalg.norm(spans, axis=1), 1e-100)
    corners = polyhedra.edges.reshape(-1, 3)
    edge, share = divide(lengths, rng)
    edge, share = edge[share > 0], share[share > 0]
    share += rng.uniform(-0.02, 0.02, len(edge)) / lengths[edge]  # Delaunay's rule is ambiguous on even rows
    points = np.concatenate([corners, starts[edge] + share[:, None] * spans[edge]])
    slides = np.concatenate([np.zeros((len(corners), 3, 3)), _onto(spans[edge] / lengths[edge, None])])
    points = _snapped(points, size)
    # The box's corners come first, then its edges and its sides, so that it keeps its shape.
    order = np.argsort(-on_sides(points, size).sum(axis=1), kind="stable")
    order = order[_is_clear_of_sides(points[order], size)]
    kept = order[np.unique(thin(points[order], CORNER_GAP))]
    nodes = Nodes(points[kept], slides[kept])

    edge = _throw(lengths, rng)
    on_edges = starts[edge] + rng.random((len(edge), 1)) * spans[edge]
    a, b, c = polyhedra.triangles.transpose(1, 0, 2)
    face = _throw(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2, rng)
    on_faces = _snapped(np.einsum("nk,nki->ni", rng.dirichlet(np.ones(3), len(face)), polyhedra.triangles[face]), size)
    fit = np.flatnonzero(_is_clear(on_faces, on_edges, EDGE_CLEARANCE) & _is_clear_of_sides(on_faces, size))
    kept = fit[_spaced(on_faces[fit], nodes.points)]
    nodes = _joined(nodes, on_faces[kept], np.eye(3) - _onto(polyhedra.normals[face[kept]]))

    inside = rng.uniform(FACE_CLEARANCE, size - FACE_CLEARANCE, (round(THROWS * size.prod()), 3))
    inside = inside[_is_clear(inside, on_faces, FACE_CLEARANCE)]
    inside = inside[_spaced(inside, nodes.points)]
    return _joined(nodes, inside, np.tile(np.eye(3), (len(inside), 1, 1)))


def on_sides(points: Reals, size: Reals) -> Flags:
    """For each coordinate, whether it is that of a side of the box."""
    flags: Flags = (points == 0) | (points == size)
    return flags


def _snapped(points: Reals, size: Reals) -> Reals:
    """Puts the points that rounding has left beside a side of the box exactly on it."""
    return np.where(points < 1e-7, 0, np.where(points > size - 1e-7, size, points))


def _is_clear_of_sides(points: Reals, size: Reals) -> Flags:
    return np.asarray((on_sides(points, size) | (np.minimum(points, size - points) >= SIDE_CLEARANCE)).all(axis=1))


def _is_clear(points: Reals, others: Reals, gap: float) -> Flags:
    flags: Flags = np.isinf(KDTree(others, balanced_tree=False).query(points, distance_upper_bound=gap)[0])
    return flags


def _onto(directions: Reals) -> Reals:
    """The matrices that project onto unit vectors."""
    return directions[:, :, None] * directions[:, None]


def _throw(measures: Reals, rng: np.random.Generator) -> Integers:
    """Returns the item that each candidate falls on, in random order, for items of these lengths or areas."""
    return rng.permutation(expand(np.floor(THROWS * measures + rng.random(len(measures))).astype(np.int64))[0])


def _spaced(candidates: Reals, placed: Reals) -> Integers:
    """Picks candidates that keep the gap. Batches are quicker than one go, since each rules out most of the next."""
    picked = np.empty(0, dtype=np.int64)
    for batch in np.array_split(np.arange(len(candidates)), BATCHES):
        free = batch[_is_clear(candidates[batch], np.concatenate([placed, candidates[picked]]), GAP)]
        picked = np.concatenate([picked, free[np.unique(thin(candidates[free], GAP))]])
    return picked


def _joined(nodes: Nodes, points: Reals, slides: Reals) -> Nodes:
    return Nodes(np.concatenate([nodes.points, points]), np.concatenate([nodes.slides, slides]))
