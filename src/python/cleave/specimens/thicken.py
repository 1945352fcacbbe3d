"""Moves the nodes of the tetrahedra that would set the time step. The element size is 1."""

import numpy as np

from cleave.arrays import Integers, Reals
from cleave.specimens.vectors import inner

FACES = np.array([[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]])  # opposite each corner, counter-clockwise from outside
LONGEST_MOVE = 0.1  # in one sweep, along each axis


def volumes(points: Reals, cells: Integers) -> Reals:
    """The volume of each tetrahedron, which is negative if it is inside out."""
    a, b, c, d = points[cells.T]
    return inner(np.cross(b - a, c - a), d - a) / 6


def thicknesses(points: Reals, cells: Integers) -> Reals:
    """2 / √(Σ 1 / height²), to which the stable step is about proportional. A regular tetrahedron has 0.82."""
    return _thicknesses_and_areas(points, cells)[0]


def thicken(points: Reals, cells: Integers, mobility: Reals, target: float, sweeps: int) -> Reals:
    """Returns points whose tetrahedra come nearer to the `target` thickness. `mobility` weighs each node's moves."""
    points = points.copy()
    for sweep in range(sweeps):
        if sweep % 5 == 0:
            watched = cells[thicknesses(points, cells) < target + 0.08]
        points += _moves(points, watched, mobility, target)
    return points


def _thicknesses_and_areas(points: Reals, cells: Integers) -> tuple[Reals, Reals]:
    """Also returns the faces' area vectors, which point inward and whose squares add up to 1."""
    origin, *others = points[cells.T]
    a, b, c = (other - origin for other in others)
    areas = np.stack([np.cross(c - a, b - a), np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=1)
    areas /= np.sqrt(inner(areas, areas).sum(axis=1))[:, None, None]
    return 2 * inner(areas[:, 1], a), areas


def _moves(points: Reals, cells: Integers, mobility: Reals, target: float) -> Reals:
    """Each thin tetrahedron asks for the least moves that would cure it. A node heeds the thinnest most."""
    thickness, areas = _thicknesses_and_areas(points, cells)
    is_thin = thickness < target
    cells, areas, lack = cells[is_thin], areas[is_thin], target - thickness[is_thin]
    gradients = 2 * areas @ (areas.transpose(0, 2, 1) @ areas)
    ways = np.einsum("nkij,nkj->nki", mobility[cells], gradients)
    # Damped, and the more so where the nodes can hardly help, since the neighbors move too.
    asked = ways * (0.7 * lack / (inner(ways, gradients).sum(axis=1) + 0.05))[:, None, None]
    nodes, weights = cells.ravel(), np.repeat(lack**3, 4)
    sums = np.column_stack([np.bincount(nodes, weights * part, len(points)) for part in asked.reshape(-1, 3).T])
    moves: Reals = sums / (np.bincount(nodes, weights, len(points))[:, None] + 1e-100)
    return np.clip(moves, -LONGEST_MOVE, LONGEST_MOVE)
