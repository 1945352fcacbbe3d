"""Aggregates in a mortar."""

import math

import numpy as np
from scipy.spatial import KDTree

from cleave.arrays import Integers, Reals
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.specimens import checks
from cleave.specimens.embedded import Embed, checked_embed
from cleave.specimens.meshing import Triangles, fill, to_mesh
from cleave.specimens.network import snap_lines
from cleave.specimens.outline import Disc, Outline, in_elements
from cleave.specimens.particles import Grading, Particles, Shape, checked_mix, polygon_nodes, polygons
from cleave.specimens.placement import Crowd
from cleave.specimens.vectors import cross, direction, norm

LEAST_GAP = 0.45  # in element sizes; nodes that are much closer would be merged
DENSEST = 0.92  # the share of the area that particles with their gaps are never found to cover
SLACK = 0.02  # particles push toward a gap this much wider, and so reach the true one in finitely many steps


def aggregates(
    outline: Outline,
    *,
    element_size: float,
    diameters: tuple[float, float],
    fraction: float,
    grading: Grading = 0.5,
    shape: Shape = "round",
    aspect: float = 1.0,
    gap: float | None = None,
    embed: Embed | None = None,
    seed: int = 1,
) -> Mesh:
    """Returns a specimen of concrete: whole aggregates that lie at random in a mortar.

    Args:
        outline: A `Rectangle` or a `Disc`.
        element_size: The usual length of an edge.
        diameters: The smallest and the largest aggregate, each as the circle of the same area.
        fraction: The share of the specimen's area that the aggregates cover. Finer ones count as mortar.
        grading: The exponent n of the curve (d / largest)^n, which is Fuller's at 0.5; or rows of (sieve size, share
            that passes). The aggregates' areas follow the part of the curve between the two diameters.
        shape: "round" or "polygonal".
        aspect: How many times longer than wide the polygons are, from 1 to 3.
        gap: The least mortar between two aggregates, and over one at the outline. The default is half an element.
        embed: Named lines that facets must follow, such as `{"notch": [(x0, y0), (x1, y1)]}`. Each becomes a group.
        seed: Chooses the specimen.

    Returns:
        A mesh with the triangles `aggregate` and `mortar`; the lines `interface` between them; the cell array
        `particle`, which is 0 in the mortar and counts the aggregates from 1; and the outline's edges.
    """
    unit = in_elements(outline, element_size)
    mix = checked_mix(unit, element_size, diameters, grading, shape, aspect)
    fraction = checks.number("fraction", fraction, 0, 1)
    least_gap = 0.5 if gap is None else checks.resolved("gap", gap, element_size, LEAST_GAP)
    embedded = checked_embed(unit, element_size, embed, ["aggregate", "mortar", "interface"])
    rng = checks.generator(seed)
    too_dense = BadInput(
        f"fraction: aggregates that cover {fraction:g} of this specimen do not fit with a gap of "
        f"{least_gap * element_size:g}. Lower the fraction or the gap, or raise the smallest diameter."
    )
    if np.diff(mix.passing) @ (1 + least_gap / mix.sizes[1:]) ** 2 * fraction > DENSEST:
        raise too_dense

    sizes = mix.draw(fraction * unit.area, rng)
    if len(sizes) == 0:
        raise BadInput(f"fraction: {fraction:g} is less than one aggregate. Raise it, or lower the smallest diameter.")
    sides = np.maximum(np.rint(np.pi * sizes), 8)
    if mix.is_round:  # the mesh's polygon, and not the circle around it, must have the aggregate's area
        particles = Particles(sizes / 2 * np.sqrt(2 * np.pi / sides / np.sin(2 * np.pi / sides)))
    else:
        particles = polygons(sizes, mix.aspect, rng)
    # A disc's edges, which are under 1.5 long, cut inside its circle.
    room = Disc(unit.radius * math.cos(0.75 / unit.radius)) if isinstance(unit, Disc) else unit
    crowd = _place(room, particles, least_gap, rng)
    if crowd is None:
        raise too_dense

    if particles.corners is None:
        turns = [2 * np.pi * (np.arange(count) + rng.random()) / count for count in sides]
        shapes = [radius * direction(turn) for radius, turn in zip(particles.radii, turns, strict=True)]
    else:
        shapes = [polygon_nodes(corners, rng) for corners in crowd.corners()]
    loops = [center + nodes for center, nodes in zip(crowd.centers, shapes, strict=True)]
    lines = np.concatenate([np.stack([loop, np.roll(loop, -1, axis=0)], axis=1) for loop in loops])
    triangles, groups = fill(unit, snap_lines(unit, lines, embedded, rng, may_cross=False), rng)

    particle = _number_particles(triangles, loops)
    one, other = particle[triangles.border_to_cells.T]
    groups["interface"] = triangles.borders[one != other]
    groups |= {"aggregate": np.flatnonzero(particle), "mortar": np.flatnonzero(particle == 0)}
    return to_mesh(outline, unit, triangles, groups, {"particle": particle})


def _place(room: Outline, particles: Particles, gap: float, rng: np.random.Generator) -> Crowd | None:
    """Returns the particles in places that keep the gap, or None if they jam before they find any."""
    # Where even the narrowest way across does not fit, the pushes of opposite edges would cancel and hide it.
    if 2 * (particles.inradii().max() + gap + SLACK) > np.diff(room.bounds, axis=0).min():
        return None
    crowd = Crowd(room, particles, gap + SLACK, 1.0, rng)
    crowd.rethrow(50, rng)
    energy = np.inf
    for _ in range(30):
        crowd.relax(100)
        deepest = crowd.deepest()
        if deepest.max() < SLACK:
            # Pushing leaves many at exactly the least gap, in chains that would guide a crack.
            crowd.gap = gap
            crowd.shake(40, rng)
            return crowd
        energy, before = (deepest**2).sum(), energy
        if energy > 0.8 * before:
            # A few may be caged while there is room elsewhere. If many are, the specimen is full.
            is_caged = deepest >= SLACK
            if is_caged.sum() > 25 + 0.05 * len(is_caged):
                return None
            crowd.centers[is_caged] += particles.radii[is_caged, None] * rng.normal(size=(int(is_caged.sum()), 2))
            energy = np.inf
    return None


def _number_particles(triangles: Triangles, loops: list[Reals]) -> Integers:
    """Returns each triangle's aggregate, from 1, or 0. A region votes, since `embed` may have moved its rim."""
    middles = triangles.points[triangles.cells].mean(axis=1)
    tree = KDTree(middles)
    half_of_region = np.bincount(triangles.region) / 2
    region_to_particle = np.zeros(len(half_of_region), dtype=np.int64)
    for number, loop in enumerate(loops, start=1):
        near = np.array(tree.query_ball_point(loop.mean(axis=0), norm(loop - loop.mean(axis=0)).max()), dtype=np.int64)
        is_inside = (cross(np.roll(loop, -1, axis=0) - loop, middles[near, None] - loop) > 0).all(axis=1)
        regions, votes = np.unique(triangles.region[near[is_inside]], return_counts=True)
        region_to_particle[regions[votes > half_of_region[regions]]] = number
    return region_to_particle[triangles.region]
