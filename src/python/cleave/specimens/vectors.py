"""The few operations on vectors and edges that several specimens need."""

import numpy as np
from numpy.typing import NDArray

from cleave.arrays import Integers, Reals

Flags = NDArray[np.bool_]


def cross(a: Reals, b: Reals) -> Reals:
    """The cross products of vectors in the plane."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def dot(a: Reals, b: Reals) -> Reals:
    """The dot products of vectors in the plane."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def norm(a: Reals) -> Reals:
    """The lengths of vectors in the plane."""
    return np.sqrt(dot(a, a))


def inner(a: Reals, b: Reals) -> Reals:
    """The dot products of vectors in space."""
    products: Reals = np.einsum("...i,...i->...", a, b)
    return products


def direction(angle: Reals | float) -> Reals:
    """The unit vectors at angles from x, in radians."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def turned(vectors: Reals, angles: Reals) -> Reals:
    """Each row of vectors, turned counter-clockwise by its angle."""
    cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
    return np.stack([cos * vectors[..., 0] - sin * vectors[..., 1], sin * vectors[..., 0] + cos * vectors[..., 1]], -1)


def expand(counts: Integers) -> tuple[Integers, Integers]:
    """Lists `counts[i]` parts for each item i. Returns each part's item, and its rank within that item."""
    item = np.repeat(np.arange(len(counts)), counts)
    return item, np.arange(len(item)) - (np.cumsum(counts) - counts)[item]


def edge_keys(edges: Integers) -> Integers:
    """One number for each edge, whichever way it runs."""
    keys: Integers = edges.min(axis=1) << 32 | edges.max(axis=1)
    return keys


def ring(count: int, first: int = 0) -> Integers:
    """The edges of a closed loop of consecutive points."""
    points = first + np.arange(count)
    return np.column_stack([points, np.roll(points, -1)])
