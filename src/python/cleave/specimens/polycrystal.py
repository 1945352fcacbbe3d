"""Voronoi grains."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.spatial import Voronoi

from cleave.arrays import Integers, Reals
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.specimens import checks
from cleave.specimens.embedded import Embed, checked_embed
from cleave.specimens.meshing import Triangles, fill, to_mesh
from cleave.specimens.network import snap_lines, thin
from cleave.specimens.outline import Outline, in_elements
from cleave.specimens.vectors import direction

LEAST_GRAIN = 2  # the least width of the mean grain, in element sizes
MARGIN = 4  # grains beyond the outline, so that those inside it do not feel where the seeds end


def voronoi_grains(
    outline: Outline,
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
        outline: A `Rectangle` or a `Disc`.
        element_size: The usual length of an edge.
        grain_size: The diameter of the circle whose area is the mean of the whole grains.
        regularity: The least distance between the grains' seeds over that in a honeycomb, from 0 (Poisson) to 0.7.
        aspect: How many times longer than wide the grains are, from 1 to 10.
        angle: The direction of their length, in degrees counter-clockwise from x.
        phases: Names and their shares of the area, which add up to 1. Each grain goes to one of them at random.
        embed: Named lines that facets must follow, such as `{"notch": [(x0, y0), (x1, y1)]}`. Each becomes a group.
        seed: Chooses the specimen.

    Returns:
        A mesh with the cell array `grain`, from 1; the lines `grain_boundaries`; the triangles of each phase; and the
        outline's edges.
    """
    unit = in_elements(outline, element_size)
    aspect = checks.number("aspect", aspect, 1, 10)
    size = checks.resolved("grain_size", grain_size, element_size, LEAST_GRAIN * math.sqrt(aspect))
    regularity = checks.number("regularity", regularity, 0, 0.7)
    along = direction(math.radians(checks.number("angle", angle, -360, 360)))
    shares = _checked_phases(phases, [*unit.depths(unit.bounds), "grain_boundaries"])
    embedded = checked_embed(unit, element_size, embed, [*shares, "grain_boundaries"])
    rng = checks.generator(seed)
    too_few = BadInput(f"grain_size: {grain_size:g} leaves the specimen one grain. Lower it, or enlarge the outline.")
    if size**2 > 2 * unit.area:
        raise too_few

    # From a plane in which grains are equiaxed and of unit area, to the specimen's.
    stretch = np.array([along * math.sqrt(aspect), [-along[1], along[0]] / np.sqrt(aspect)])
    stretch *= size * math.sqrt(math.pi / 4)
    diagram = Voronoi(_seeds(unit, stretch, regularity, rng))
    ridges = np.array(diagram.ridge_vertices)
    lines = diagram.vertices[ridges[(ridges >= 0).all(axis=1)]] @ stretch
    triangles, groups = fill(unit, snap_lines(unit, lines, embedded, rng, may_cross=False), rng)
    if len(triangles.borders) == 0:
        raise too_few
    groups["grain_boundaries"] = triangles.borders
    return to_mesh(outline, unit, triangles, groups | _deal(triangles, shares, rng), {"grain": triangles.region + 1})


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


def _seeds(unit: Outline, stretch: Reals, regularity: float, rng: np.random.Generator) -> Reals:
    """Returns one seed for each unit of area, by random sequential addition, over all that the outline covers."""
    (x0, y0), (x1, y1) = unit.bounds
    # A frame along the specimen's longer side keeps the seeds few, however slender and oblique it is.
    corners = np.array([[x0, y0], [x1, y0], [x0, y1], [x1, y1]]) @ np.linalg.inv(stretch)
    side = max(corners[1] - corners[0], corners[2] - corners[0], key=lambda vector: math.hypot(*vector))
    frame = np.array([side, [-side[1], side[0]]]) / math.hypot(*side)
    low, high = (corners @ frame.T).min(axis=0) - MARGIN, (corners @ frame.T).max(axis=0) + MARGIN
    count = round(float(np.prod(high - low)))
    honeycomb = math.sqrt(2 / math.sqrt(3))
    seeds = np.empty((0, 2))
    while len(seeds) < count:  # it ends, since the densest that is allowed covers 0.44 and the process stops at 0.55
        seeds = np.concatenate([seeds, rng.uniform(low, high, (count, 2))])
        seeds = seeds[np.unique(thin(seeds, regularity * honeycomb))]
    placed: Reals = seeds[:count] @ frame
    return placed


def _deal(triangles: Triangles, shares: dict[str, float], rng: np.random.Generator) -> dict[str, Integers]:
    """Deals the shuffled grains to the phases, each of which gets its share to within one grain."""
    areas = np.bincount(triangles.region, triangles.areas)
    order = rng.permutation(len(areas))
    middle = np.empty(len(areas))
    middle[order] = (np.cumsum(areas[order]) - areas[order] / 2) / areas.sum()
    phase = np.searchsorted(np.cumsum(list(shares.values()))[:-1], middle)[triangles.region]
    groups = {name: np.flatnonzero(phase == index) for index, name in enumerate(shares)}
    for name, cells in groups.items():
        if len(cells) == 0:
            raise BadInput(
                f"phases: {name!r} got none of the {len(areas)} grains. Raise its share, or lower grain_size."
            )
    return groups
