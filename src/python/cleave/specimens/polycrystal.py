"""Voronoi grains."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import Voronoi

from cleave.arrays import Integers, Reals
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.specimens import checks
from cleave.specimens.embedded import Embed, checked_embed
from cleave.specimens.meshing import fill, to_mesh
from cleave.specimens.network import snap_lines, thin
from cleave.specimens.outline import Outline, box_in_elements, in_elements
from cleave.specimens.polyhedra import Tessellation
from cleave.specimens.tetrahedra import SIDES, fill_box
from cleave.specimens.thicken import volumes
from cleave.specimens.vectors import direction

LEAST_GRAIN = 2  # the least width of the mean grain, in element sizes
LEAST_SOLID_GRAIN = 3
MARGIN = 4  # grains beyond the outline, so that those inside it do not feel where the seeds end
SOLID_MARGIN = 2  # which holds about as many of them around a point


@dataclass(frozen=True)
class _Grains:
    """The arguments that a plane specimen and a box share."""

    size: float
    regularity: float
    aspect: float
    along: Reals
    phases: Mapping[str, float] | None

    def too_few(self) -> BadInput:
        return BadInput(f"grain_size: {self.size:g} leaves the specimen one grain. Lower it, or enlarge the outline.")


def voronoi_grains(
    outline: Outline | Sequence[float] | Reals,
    *,
    element_size: float,
    grain_size: float,
    regularity: float = 0.5,
    aspect: float = 1.0,
    angle: float = 0.0,
    phases: Mapping[str, float] | None = None,
    embed: Embed | None = None,
    seed: int = 1,
) -> Mesh:
    """Returns a specimen that is cut from a larger body of Voronoi grains.

    Args:
        outline: A `Rectangle`, a `Disc`, or the three sides of a box of tetrahedra with a corner at the origin.
        element_size: The usual length of an edge.
        grain_size: The diameter of the circle, or in a box the sphere, that is as large as the mean whole grain.
        regularity: The least distance between the grains' seeds over that in the closest packing, from 0 (Poisson)
            to 0.7.
        aspect: How many times longer than wide the grains are, from 1 to 10.
        angle: The direction of their length, in degrees counter-clockwise from x.
        phases: Names and their shares of the whole, which add up to 1. Each grain goes to one of them at random.
        embed: Named lines that facets must follow, such as `{"notch": [(x0, y0), (x1, y1)]}`. Each becomes a group.
            A box takes none.
        seed: Chooses the specimen.

    Returns:
        A mesh with the cell array `grain`, from 1; the lines `grain_boundaries`; the triangles of each phase; and the
        outline's edges. A box has faces in place of lines, and the sides `left`, `right`, `bottom`, `top`, `back` and
        `front`.
    """
    element_size = checks.length("element_size", element_size)
    grains = _Grains(
        size=checks.length("grain_size", grain_size),
        regularity=checks.number("regularity", regularity, 0, 0.7),
        aspect=checks.number("aspect", aspect, 1, 10),
        along=direction(math.radians(checks.number("angle", angle, -360, 360))),
        phases=phases,
    )
    rng = checks.generator(seed)
    sides = outline.tolist() if isinstance(outline, np.ndarray) else outline
    if not isinstance(sides, Sequence):
        return _in_plane(sides, element_size, grains, embed, rng)
    if embed is not None:
        raise BadInput("embed: a box takes no lines. Remove it, and give the case a [[notch]] with a selection.")
    return _in_box(sides, element_size, grains, rng)


def _in_plane(
    outline: Outline, element_size: float, grains: _Grains, embed: Embed | None, rng: np.random.Generator
) -> Mesh:
    unit = in_elements(outline, element_size)
    size = checks.resolved("grain_size", grains.size, element_size, LEAST_GRAIN * math.sqrt(grains.aspect))
    shares = _checked_phases(grains.phases, [*unit.depths(unit.bounds), "grain_boundaries"])
    embedded = checked_embed(unit, element_size, embed, [*shares, "grain_boundaries"])
    if size**2 > 2 * unit.area:
        raise grains.too_few()

    # From a plane in which grains are equiaxed and of unit area, to the specimen's.
    along, aspect = grains.along, grains.aspect
    stretch = np.array([along * math.sqrt(aspect), [-along[1], along[0]] / np.sqrt(aspect)])
    stretch *= size * math.sqrt(math.pi / 4)
    diagram = Voronoi(_seeds_in_plane(unit, stretch, grains.regularity, rng))
    ridges = np.array(diagram.ridge_vertices)
    lines = diagram.vertices[ridges[(ridges >= 0).all(axis=1)]] @ stretch
    triangles, groups = fill(unit, snap_lines(unit, lines, embedded, rng, may_cross=False), rng)
    if len(triangles.borders) == 0:
        raise grains.too_few()
    groups["grain_boundaries"] = triangles.borders
    groups |= _deal(triangles.region, triangles.areas, shares, rng)
    return to_mesh(outline, unit, triangles, groups, {"grain": triangles.region + 1})


def _in_box(sides: Sequence[float], element_size: float, grains: _Grains, rng: np.random.Generator) -> Mesh:
    box = box_in_elements(sides, element_size)
    slimming = grains.aspect ** (1 / 3)
    size = checks.resolved("grain_size", grains.size, element_size, LEAST_SOLID_GRAIN * slimming)
    shares = _checked_phases(grains.phases, [*SIDES, "grain_boundaries"])
    if size**3 > 4 * box.prod():
        raise grains.too_few()

    # From a space in which grains are equiaxed and of unit volume, to the specimen's.
    x, y = grains.along
    stretch = np.array([[grains.aspect * x, grains.aspect * y, 0], [-y, x, 0], [0, 0, 1]])
    stretch *= size * (math.pi / 6) ** (1 / 3) / slimming
    solid = fill_box(box, Tessellation(_seeds_in_box(box, stretch, grains.regularity, rng), stretch), rng)
    if len(solid.borders) == 0:
        raise grains.too_few()
    groups = solid.sides | {"grain_boundaries": solid.borders}
    groups |= _deal(solid.region, volumes(solid.points, solid.cells), shares, rng)
    points = solid.points / box * np.array(sides, dtype=float)
    return Mesh(points, {"tetra": solid.cells}, groups=groups, cell_data={"grain": solid.region + 1})


def _checked_phases(phases: Mapping[str, float] | None, taken: list[str]) -> dict[str, float]:
    if phases is None:
        return {}
    if not isinstance(phases, Mapping):
        raise BadInput(
            f"phases: {phases!r} is not a dict. Give names and shares, as in {{'quartz': 0.3, 'rest': 0.7}}."
        )
    checks.group_names("phases", list(phases), taken)
    shares = {name: checks.number(f"phases[{name!r}]", share, 1e-6, 1) for name, share in phases.items()}
    if abs(sum(shares.values()) - 1) > 1e-6:
        raise BadInput(f"phases: the shares add up to {sum(shares.values()):g}. Make them add up to 1.")
    return shares


def _seeds_in_plane(unit: Outline, stretch: Reals, regularity: float, rng: np.random.Generator) -> Reals:
    """Returns one seed for each unit of area, over all that the outline covers."""
    (x0, y0), (x1, y1) = unit.bounds
    # A frame along the specimen's longer side keeps the seeds few, however slender and oblique it is.
    corners = np.array([[x0, y0], [x1, y0], [x0, y1], [x1, y1]]) @ np.linalg.inv(stretch)
    side = max(corners[1] - corners[0], corners[2] - corners[0], key=lambda vector: math.hypot(*vector))
    frame = np.array([side, [-side[1], side[0]]]) / math.hypot(*side)
    low, high = (corners @ frame.T).min(axis=0) - MARGIN, (corners @ frame.T).max(axis=0) + MARGIN
    count = round(float(np.prod(high - low)))
    honeycomb = math.sqrt(2 / math.sqrt(3))
    placed: Reals = _add_at_random(lambda: rng.uniform(low, high, (count, 2)), regularity * honeycomb) @ frame
    return placed


def _seeds_in_box(box: Reals, stretch: Reals, regularity: float, rng: np.random.Generator) -> Reals:
    """Returns one seed for each unit of volume, over all that the box covers."""
    margin = SOLID_MARGIN * np.linalg.norm(stretch, axis=0)
    count = round(float(np.prod(box + 2 * margin) / np.linalg.det(stretch)))
    unstretch, closest = np.linalg.inv(stretch), 2 ** (1 / 6)
    return _add_at_random(lambda: rng.uniform(-margin, box + margin, (count, 3)) @ unstretch, regularity * closest)


def _add_at_random(draw: Callable[[], Reals], gap: float) -> Reals:
    """Returns as many points as one draw has, `gap` apart, by random sequential addition.

    It ends, since the densest that is allowed covers 0.44 of a plane and 0.25 of space, and the process stops at 0.55
    and 0.38.
    """
    seeds = draw()
    count = len(seeds)
    while len(seeds := seeds[np.unique(thin(seeds, gap))]) < count:
        seeds = np.concatenate([seeds, draw()])
    return seeds[:count]


def _deal(region: Integers, measures: Reals, shares: dict[str, float], rng: np.random.Generator) -> dict[str, Integers]:
    """Deals the shuffled grains to the phases, each of which gets its share to within one grain."""
    sizes = np.bincount(region, measures)
    order = rng.permutation(len(sizes))
    middle = np.empty(len(sizes))
    middle[order] = (np.cumsum(sizes[order]) - sizes[order] / 2) / sizes.sum()
    phase = np.searchsorted(np.cumsum(list(shares.values()))[:-1], middle)[region]
    groups = {name: np.flatnonzero(phase == index) for index, name in enumerate(shares)}
    for name, cells in groups.items():
        if len(cells) == 0:
            raise BadInput(
                f"phases: {name!r} got none of the {len(sizes)} grains. Raise its share, or lower grain_size."
            )
    return groups
