"""The outlines of specimens, placed and named as those of the built-in generators are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleave.arrays import Reals
from cleave.errors import BadInput
from cleave.specimens import checks
from cleave.specimens.vectors import direction, dot, norm

MOST_TRIANGLES = 10_000_000
TRIANGLES_PER_AREA = 2.6  # for an element size of 1
MOST_TETRAHEDRA = 5_000_000
TETRAHEDRA_PER_VOLUME = 8
LEAST_WIDTH = 4  # in element sizes
OUTLINES = "Use Rectangle(width, height) or Disc(radius)"


@dataclass(frozen=True)
class Rectangle:
    """A rectangle with a corner at the origin. Its edges are the groups `bottom`, `right`, `top` and `left`."""

    width: float
    height: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", checks.length("width", self.width))
        object.__setattr__(self, "height", checks.length("height", self.height))

    @property
    def area(self) -> float:
        """The area inside the outline."""
        return self.width * self.height

    @property
    def bounds(self) -> Reals:
        """The lower left corner and the upper right."""
        return np.array([[0.0, 0.0], [self.width, self.height]])

    @property
    def stations(self) -> Reals:
        """The distances around the outline at which it must have nodes, from 0 to the whole perimeter."""
        return np.cumsum([0.0, self.width, self.height, self.width, self.height])

    def point_at(self, station: Reals) -> Reals:
        """The points at distances around the outline."""
        x = np.interp(station, self.stations, [0, self.width, self.width, 0, 0])
        return np.column_stack([x, np.interp(station, self.stations, [0, 0, self.height, self.height, 0])])

    def station_of(self, points: Reals) -> Reals:
        """The distances around the outline of its nearest points."""
        x, y = np.clip(points, *self.bounds).T
        side = np.argmin(list(self.depths(points).values()), axis=0)
        station: Reals = self.stations[side] + np.choose(side, [x, y, self.width - x, self.height - y])
        return station

    def depths(self, points: Reals) -> dict[str, Reals]:
        """How far points lie inside each named edge."""
        x, y = points[..., 0], points[..., 1]
        return {"bottom": y, "right": self.width - x, "top": self.height - y, "left": x}

    def overshoot(self, points: Reals, margin: Reals | float) -> Reals:
        """The vectors by which points pass a line that runs `margin` inside the outline."""
        beyond: Reals = np.maximum(points + margin - self.bounds[1], 0)
        return beyond + np.minimum(points - margin, 0)

    def chord(self, start: Reals, along: Reals) -> tuple[Reals, Reals]:
        """The values of t at which the lines `start + t along` enter and leave. A miss leaves before it enters."""
        along = np.where(np.abs(along) < 1e-100, 1e-100, along)
        low, high = -start / along, (self.bounds[1] - start) / along
        return np.minimum(low, high).max(axis=1), np.maximum(low, high).min(axis=1)


@dataclass(frozen=True)
class Disc:
    """A disc around the origin. Its edge is the group `outer`, with nodes at its top, bottom, left and right."""

    radius: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", checks.length("radius", self.radius))

    @property
    def area(self) -> float:
        """The area inside the outline."""
        return math.pi * self.radius**2

    @property
    def bounds(self) -> Reals:
        """The lower left corner and the upper right of the square around the disc."""
        return np.array([[-self.radius, -self.radius], [self.radius, self.radius]])

    @property
    def stations(self) -> Reals:
        """The distances around the outline at which it must have nodes, from 0 to the whole perimeter."""
        return np.linspace(0, 2 * math.pi * self.radius, 5)

    def point_at(self, station: Reals) -> Reals:
        """The points at distances around the outline."""
        unit = direction(station / self.radius)
        unit[np.abs(unit) < 1e-14] = 0
        return self.radius * unit

    def station_of(self, points: Reals) -> Reals:
        """The distances around the outline of its nearest points."""
        station: Reals = self.radius * (np.arctan2(points[:, 1], points[:, 0]) % (2 * math.pi))
        return station

    def depths(self, points: Reals) -> dict[str, Reals]:
        """How far points lie inside each named edge."""
        return {"outer": self.radius - norm(points)}

    def overshoot(self, points: Reals, margin: Reals | float) -> Reals:
        """The vectors by which points pass a line that runs `margin` inside the outline."""
        distance = np.maximum(norm(points), 1e-100)[..., None]
        return np.maximum(distance + margin - self.radius, 0) * points / distance

    def chord(self, start: Reals, along: Reals) -> tuple[Reals, Reals]:
        """The values of t at which the lines `start + t along` enter and leave. A miss leaves as it enters."""
        squared = np.maximum(dot(along, along), 1e-100)
        middle = -dot(start, along) / squared
        half = np.sqrt(np.maximum(middle**2 + (self.radius**2 - dot(start, start)) / squared, 0))
        return middle - half, middle + half


Outline = Rectangle | Disc


def depth(outline: Outline, points: Reals) -> Reals:
    """How far points lie inside the outline."""
    least: Reals = np.min(list(outline.depths(points).values()), axis=0)
    return least


def checked_point(name: str, value: object, unit: Outline, element_size: float) -> Reals:
    """Checks a point of the specimen, and returns it in element sizes."""
    given = [checks.number(name, x, -1e50, 1e50) for x in checks.pair(name, value, "a point as (x, y)")]
    point = np.array([checks.ratio(x, element_size) for x in given])
    if depth(unit, point) < -0.01:
        raise BadInput(f"{name}: {value!r} lies outside the specimen. Give a point inside it or on its outline.")
    return point


def in_elements(outline: Outline, element_size: float) -> Outline:
    """Checks an outline and an element size, and returns the outline with that size as the unit of length."""
    if not isinstance(outline, Rectangle | Disc):
        raise BadInput(f"outline: {outline!r} is not an outline. {OUTLINES}.")
    size = checks.length("element_size", element_size)
    triangles = TRIANGLES_PER_AREA * outline.area / size**2
    if triangles > 1.01 * MOST_TRIANGLES:
        raise BadInput(
            f"element_size: {size:g} would make about {triangles:.2g} triangles, and the limit is {MOST_TRIANGLES:,}. "
            f"Raise it to {size * math.sqrt(triangles / MOST_TRIANGLES):.3g}, and check that all lengths have one unit."
        )
    if isinstance(outline, Disc):
        return Disc(checks.resolved("radius", outline.radius, size, LEAST_WIDTH / 2))
    return Rectangle(
        checks.resolved("width", outline.width, size, LEAST_WIDTH),
        checks.resolved("height", outline.height, size, LEAST_WIDTH),
    )


def box_in_elements(size: Sequence[float] | Reals, element_size: float) -> Reals:
    """Checks the three sides of a box, and returns them in element sizes."""
    if len(size) != 3:
        raise BadInput(f"outline: {size!r} is not an outline. {OUTLINES}, or give the three sides of a box.")
    sides = [checks.resolved(f"outline[{axis}]", side, element_size, LEAST_WIDTH) for axis, side in enumerate(size)]
    tetrahedra = TETRAHEDRA_PER_VOLUME * math.prod(sides)
    if tetrahedra > 1.02 * MOST_TETRAHEDRA:
        raise BadInput(
            f"element_size: {element_size:g} would give about {tetrahedra:.2g} tetrahedra, over the limit of "
            f"{MOST_TETRAHEDRA:,}. Raise it to {element_size * (tetrahedra / MOST_TETRAHEDRA) ** (1 / 3):.3g}, and "
            "check that all lengths have one unit."
        )
    return np.array(sides)
