"""Enlarges the triangles that would set the time step, as the irregular pattern of a geometry file does."""

import numpy as np

from .arrays import Indices, Reals, cross, direction, dot, norm

ROUNDS = 30
SMALL = 0.62  # the thickness under which a triangle's nodes may move; an equilateral one of side 1 has 0.87
LONGEST = 1.5  # no move makes an edge longer than this, since edges must resolve the cohesive zone


def _thickness(a: Reals, b: Reals, c: Reals) -> Reals:
    """Twice the area over the root mean square of the sides, to which the stable step is about proportional."""
    return cross(b - a, c - a) / np.sqrt((dot(b - a, b - a) + dot(c - b, c - b) + dot(a - c, a - c)) / 3)


def even_out(points: Reals, cells: Indices, held: int, rng: np.random.Generator) -> None:
    """Moves the free nodes of small counter-clockwise triangles. The first `held` points stay where they are."""
    for _ in range(ROUNDS):
        is_small = _thickness(*points[cells.T]) < SMALL
        rank = np.zeros(len(points))
        rank[cells[is_small]] = 1 + rng.random((int(is_small.sum()), 3))
        rank[:held] = 0
        # Only the highest rank of a triangle moves, so that no two moves can fold it between them.
        moves = rank > 0
        near = cells[moves[cells].any(axis=1)]
        moves[near[np.arange(3) != rank[near].argmax(axis=1)[:, None]]] = False
        cell, corner = np.nonzero(moves[near])
        if len(cell) == 0:
            return
        nodes, fan = np.unique(near[cell, corner], return_inverse=True)
        b, c = points[near[cell, (corner + 1) % 3]], points[near[cell, (corner + 2) % 3]]
        home = points[nodes]
        longest = np.maximum(norm(b - home[fan]), LONGEST)
        stride, turn = rng.uniform(0.02, 0.15, (len(nodes), 1)), rng.uniform(0, 2 * np.pi, len(nodes))
        least = np.full(len(nodes), np.inf)
        for trial in [home, *(home + stride * direction(turn + k * 2 * np.pi / 5) for k in range(5))]:
            thickness = np.where(norm(b - trial[fan]) <= longest, _thickness(trial[fan], b, c), 0)
            penalty = np.bincount(fan, np.maximum(thickness, 1e-6) ** -16)  # a smooth stand-in for the worst
            points[nodes[penalty < least]] = trial[penalty < least]
            least = np.minimum(least, penalty)
