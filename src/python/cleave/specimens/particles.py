"""The sizes and shapes of aggregates and loose grains. The element size is 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cleave.arrays import Reals
from cleave.errors import BadInput
from cleave.specimens import checks
from cleave.specimens.network import divide
from cleave.specimens.outline import Outline
from cleave.specimens.vectors import cross, direction, dot, norm

Grading = float | Sequence[tuple[float, float]]
Shape = Literal["round", "polygonal"]

LEAST_DIAMETER = 2
CORNERS = 8  # the most of a polygon


@dataclass(frozen=True)
class Mix:
    """A grading curve, as the share of the area that passes each size, and a shape."""

    sizes: Reals
    passing: Reals
    is_round: bool
    aspect: float

    def draw(self, area: float, rng: np.random.Generator) -> Reals:
        """Returns diameters, largest first, that follow the curve and cover `area` to within half of the smallest."""
        diameters = []
        left = area
        while left >= math.pi / 8 * self.sizes[0] ** 2:
            # Each takes its size from a random place in the stretch of the curve that it uses up.
            stretch = math.pi / 4 * np.interp(left / area, self.passing, self.sizes) ** 2
            size = np.interp((left - rng.random() * min(stretch, left)) / area, self.passing, self.sizes)
            diameters.append(max(min(size, math.sqrt(4 * left / math.pi)), self.sizes[0]))
            left -= math.pi / 4 * diameters[-1] ** 2
        return np.array(diameters)


@dataclass(frozen=True)
class Particles:
    """Circles or convex polygons, each about its own center."""

    radii: Reals  # of the circles, or of those around the polygons
    corners: Reals | None = None  # (n, CORNERS, 2), counter-clockwise; a polygon with fewer repeats some

    def inradii(self) -> Reals:
        """The radii of the circles, or of those about the same centers that lie inside the polygons."""
        return self.radii if self.corners is None else self.sides()[1].min(axis=1)

    def sides(self) -> tuple[Reals, Reals]:
        """The outward normals of the polygons' sides, and their distances from the center."""
        assert self.corners is not None
        along = np.roll(self.corners, -1, axis=1) - self.corners
        along = np.where(norm(along)[..., None] > 0, along, along[:, -1:])  # the last side is never a repeat
        normals = np.stack([along[..., 1], -along[..., 0]], axis=-1) / norm(along)[..., None]
        return normals, dot(self.corners, normals)


def checked_mix(
    unit: Outline, element_size: float, diameters: tuple[float, float], grading: Grading, shape: Shape, aspect: float
) -> Mix:
    """Checks the arguments that aggregates and packings share."""
    if not (isinstance(shape, str) and shape in ("round", "polygonal")):
        raise BadInput(f"shape: {shape!r} is not a shape. Use 'round' or 'polygonal'.")
    aspect = checks.number("aspect", aspect, 1, 3)
    if shape == "round" and aspect != 1:
        raise BadInput("aspect: round particles have an aspect of 1. Leave it out, or use shape='polygonal'.")
    least, most = (
        checks.resolved("diameters", diameter, element_size, LEAST_DIAMETER * math.sqrt(aspect))
        for diameter in checks.pair("diameters", diameters, "(smallest, largest)")
    )
    if least > most:
        raise BadInput(f"diameters: {diameters!r} is in the wrong order. Give (smallest, largest).")
    widest = 0.5 * float(np.diff(unit.bounds, axis=0).min())
    if most > widest * (1 + 1e-5):
        raise BadInput(
            f"diameters: {most * element_size:g} is over half the specimen's width. "
            f"Lower it to {widest * element_size:g}, or enlarge the outline."
        )
    if isinstance(grading, Sequence | np.ndarray) and not isinstance(grading, str) and np.iterable(grading):
        sieves, shares = _checked_sieves(grading, element_size, least, most)
        sizes = np.union1d(np.geomspace(least, most, 200), sieves[(sieves > least) & (sieves < most)])
        passing = np.interp(np.log(sizes), np.log(sieves), shares)
    else:
        sizes = np.geomspace(least, most, 200)
        passing = (sizes / most) ** checks.number("grading", grading, 0.01, 10)
    if most < least * (1 + 1e-6):
        return Mix(np.array([least, most]), np.array([0.0, 1.0]), shape == "round", aspect)
    if passing[-1] - passing[0] < 1e-12:
        raise BadInput("grading: no particle lies between the two diameters. Give a curve that rises between them.")
    return Mix(sizes, (passing - passing[0]) / (passing[-1] - passing[0]), shape == "round", aspect)


def _checked_sieves(
    grading: Sequence[tuple[float, float]], element_size: float, least: float, most: float
) -> tuple[Reals, Reals]:
    rows = [checks.pair("grading", row, "rows of (sieve size, share that passes)") for row in grading]
    sieves = np.array([checks.ratio(checks.length("grading", size), element_size) for size, _ in rows])
    shares = np.array([checks.number("grading", share, 0, 100) for _, share in rows])
    if (np.diff(sieves) <= 0).any() or (np.diff(shares) < 0).any():
        raise BadInput("grading: the rows are out of order. Make the sizes rise, and the shares that pass never fall.")
    if len(rows) < 2 or sieves[0] > least or sieves[-1] < most:
        raise BadInput("grading: the sieves do not span the diameters. Add rows, or narrow the diameters.")
    return sieves, shares


def polygons(diameters: Reals, aspect: float, rng: np.random.Generator) -> Particles:
    """Returns polygons with the areas of circles of these diameters: 5 to 8 corners on an ellipse, turned at random."""
    count = len(diameters)
    # A small one gets few corners, to keep its sides long.
    most = np.clip(np.floor(2.5 * diameters / math.sqrt(aspect)), 5, CORNERS).astype(np.int64)
    sides = rng.integers(5, most + 1)[:, None]
    corner = np.minimum(np.arange(CORNERS), sides - 1)
    shifts = np.take_along_axis(rng.uniform(-0.25, 0.25, (count, CORNERS)), corner, axis=1)
    angles = 2 * np.pi * ((corner + shifts) / sides + rng.random((count, 1)))
    turn = rng.uniform(0, np.pi, (count, 1))
    corners = aspect * np.cos(angles)[..., None] * direction(turn)
    corners += np.sin(angles)[..., None] * direction(turn + np.pi / 2)
    areas = cross(corners, np.roll(corners, -1, axis=1)).sum(axis=1) / 2
    corners *= (diameters * np.sqrt(np.pi / 4 / areas))[:, None, None]
    return Particles(norm(corners).max(axis=1), corners)


def polygon_nodes(corners: Reals, rng: np.random.Generator) -> Reals:
    """Returns the nodes around one polygon."""
    along = np.roll(corners, -1, axis=0) - corners
    corners, along = corners[norm(along) > 0], along[norm(along) > 0]
    side, share = divide(norm(along), rng)
    return corners[side] + share[:, None] * along[side]
