"""Enlarges the triangles that would set the time step, as the irregular pattern of a geometry file does."""

from dataclasses import dataclass

import numpy as np

from cleave.arrays import Integers, Reals
from cleave.specimens.vectors import cross, direction, dot, expand, norm

# Thicknesses, of which an equilateral triangle of side 1 has 0.87.
SMALL = 0.62  # under this, a triangle's free nodes move
SQUEEZED = 0.5  # and under this they may go, since Gmsh puts some in gaps that are too narrow for any
LONGEST = 1.55  # no change makes an edge longer than this, since edges must resolve the cohesive zone


@dataclass(frozen=True)
class Fans:
    """The triangles around some nodes, no two of which share one. Triangles are sorted by their node."""

    nodes: Integers
    fan: Integers  # for each triangle, the place of its node in `nodes`
    b: Integers  # and its other two corners, counter-clockwise
    c: Integers


def even_out(points: Reals, cells: Integers, held: int, rng: np.random.Generator) -> tuple[Reals, Integers]:
    """Returns better points and counter-clockwise cells. The first `held` points, and the edges between them, stay."""
    points = points.copy()
    for moves, removals in ((10, 4), (10, 3), (10, 0)):
        for _ in range(moves):
            _move(points, _fans(points, cells, held, SMALL, rng), rng)
        for _ in range(removals):
            cells = _remove(points, cells, _fans(points, cells, held, SQUEEZED, rng))
    used = np.union1d(np.arange(held), cells)
    return points[used], np.searchsorted(used, cells)


def _thickness(a: Reals, b: Reals, c: Reals) -> Reals:
    """Twice the area over the root mean square of the sides, to which the stable step is about proportional."""
    return cross(b - a, c - a) / np.sqrt((dot(b - a, b - a) + dot(c - b, c - b) + dot(a - c, a - c)) / 3)


def _penalties(points: Reals, fans: Fans, places: Reals) -> Reals:
    """A penalty for each triangle with its node at `places`. Summed, these are a smooth stand-in for the worst."""
    a, b, c = places[fans.fan], points[fans.b], points[fans.c]
    longest = np.maximum(norm(b - points[fans.nodes[fans.fan]]), LONGEST)
    penalties: Reals = np.maximum(np.where(norm(b - a) <= longest, _thickness(a, b, c), 0), 1e-6) ** -16
    return penalties


def _fans(points: Reals, cells: Integers, held: int, limit: float, rng: np.random.Generator) -> Fans:
    """Picks free nodes of triangles thinner than `limit`: one in a triangle at most, so that no changes conflict."""
    is_picked = np.zeros(len(points), dtype=bool)
    is_picked[cells[_thickness(*points.take(cells.T, axis=0)) < limit]] = True
    is_picked[:held] = False
    near = cells[is_picked[cells].any(axis=1)]
    rank = is_picked * (1 + rng.random(len(points)))
    is_picked[near[np.arange(3) != rank[near].argmax(axis=1)[:, None]]] = False
    cell, corner = np.nonzero(is_picked[near])
    order = np.argsort(near[cell, corner], kind="stable")
    cell, corner = cell[order], corner[order]
    nodes, fan = np.unique(near[cell, corner], return_inverse=True)
    return Fans(nodes, fan, near[cell, (corner + 1) % 3], near[cell, (corner + 2) % 3])


def _move(points: Reals, fans: Fans, rng: np.random.Generator) -> None:
    """Moves each node to the best of five places around it, if that is better than its own."""
    home = points[fans.nodes]
    stride, turn = rng.uniform(0.02, 0.15, (len(home), 1)), rng.uniform(0, 2 * np.pi, len(home))
    trials = np.array([home, *(home + stride * direction(turn + k * 2 * np.pi / 5) for k in range(5))])
    best = np.argmin([np.bincount(fans.fan, _penalties(points, fans, trial)) for trial in trials], axis=0)
    points[fans.nodes] = trials[best, np.arange(len(home))]


def _remove(points: Reals, cells: Integers, fans: Fans) -> Integers:
    """Merges each node into its best neighbor, if that is better than keeping it. Two of its triangles vanish."""
    least = np.bincount(fans.fan, _penalties(points, fans, points[fans.nodes]))
    counts = np.bincount(fans.fan)
    firsts = np.flatnonzero(expand(counts)[1] == 0)
    renamed = np.arange(len(points))
    for k in range(counts.max(initial=0)):
        neighbors = fans.b[firsts + k % counts]
        stays = (fans.b != neighbors[fans.fan]) & (fans.c != neighbors[fans.fan])
        penalty = np.bincount(fans.fan, stays * _penalties(points, fans, points[neighbors]))
        renamed[fans.nodes[penalty < least]] = neighbors[penalty < least]
        least = np.minimum(least, penalty)
    cells = renamed[cells]
    kept: Integers = cells[(cells != np.roll(cells, 1, axis=1)).all(axis=1)]
    return kept
