"""A packing of separate grains."""

import math

import numpy as np

from cleave.arrays import Reals
from cleave.errors import BadInput
from cleave.mesh import Mesh
from cleave.specimens import checks
from cleave.specimens.meshing import to_mesh, triangulate
from cleave.specimens.outline import Disc, Outline, in_elements
from cleave.specimens.particles import Grading, Particles, Shape, checked_mix, polygon_nodes, polygons
from cleave.specimens.placement import Crowd, near_pairs
from cleave.specimens.vectors import direction, expand

SIZE_TOLERANCE = 0.02  # how far the common factor that jams the grains may be from 1
TOUCH = 0.05  # in element sizes: a grain this near to a wall is in its group
LEAST_SIDES = 10  # about, of a round grain


def packing(
    outline: Outline,
    *,
    element_size: float,
    diameters: tuple[float, float],
    grading: Grading = 0.5,
    shape: Shape = "round",
    aspect: float = 1.0,
    seed: int = 1,
) -> Mesh:
    """Returns separate grains that are jammed inside the outline. They share no node, and touch without overlap.

    Args:
        outline: A `Rectangle` or a `Disc`, which the grains fill. It is not meshed.
        element_size: The usual length of an edge.
        diameters: The smallest and the largest grain. To jam them, all are scaled by one factor within 2% of 1.
        grading: The exponent n of the curve (d / largest)^n; or rows of (sieve size, share that passes). The grains'
            areas follow the part of the curve between the two diameters.
        shape: "round" or "polygonal".
        aspect: How many times longer than wide the polygons are, from 1 to 3.
        seed: Chooses the specimen.

    Returns:
        A mesh with the cell array `grain`, from 1, and the triangles `grains`. Each of the outline's edges names the
        triangles of the grains that touch it.
    """
    unit = in_elements(outline, element_size)
    mix = checked_mix(unit, element_size, diameters, grading, shape, aspect)
    rng = checks.generator(seed)

    # The first guess at the density allows for the looser layer along the walls.
    mean_size = 1 / float(np.diff(mix.passing) @ (1 / mix.sizes[1:]))
    fraction = 0.85 * (1 - 0.1 * mean_size * unit.stations[-1] / unit.area)
    for _ in range(12):
        sizes = mix.draw(fraction * unit.area, rng)
        crowd = Crowd(unit, Particles(sizes / 2) if mix.is_round else polygons(sizes, mix.aspect, rng), 0.0, 1.06, rng)
        scales = _jam(crowd)
        if np.abs(scales - 1).max() <= SIZE_TOLERANCE:
            loops = _loops(unit, crowd, scales, rng)
            points = np.concatenate(loops)
            is_touching = {name: depths < TOUCH for name, depths in unit.depths(points).items()}
            if all(touches.any() for touches in is_touching.values()):
                break
        fraction *= crowd.scale**2
    else:
        raise BadInput(
            f"diameters: with this seed, {len(sizes)} grains of these sizes do not jam in the outline. "
            "Widen their range, lower the largest, or try another seed."
        )

    counts = [len(loop) for loop in loops]
    no_lines = np.empty((0, 2), dtype=np.int64)
    triangles = triangulate(points, counts, no_lines, no_lines, rng)
    point_to_grain = np.repeat(np.arange(len(loops)), counts)
    lowest = np.full(len(loops), len(points))
    np.minimum.at(lowest, triangles.region, triangles.cells.min(axis=1))
    grain = point_to_grain[lowest][triangles.region]
    groups = {name: np.flatnonzero(np.isin(grain, point_to_grain[near])) for name, near in is_touching.items()}
    return to_mesh(outline, unit, triangles, groups | {"grains": np.arange(len(grain))}, {"grain": grain + 1})


def _jam(crowd: Crowd) -> Reals:
    """Shrinks grains that are too large to fit, by stages, until they just do. Returns the scale of each."""
    crowd.relax(100)
    for _ in range(30):
        crowd.relax(60)
        # Less than the overlaps call for, so that the grains stay in touch while they find a denser order.
        crowd.scale -= 0.15 * crowd.deepest().sum() / crowd.particles.radii.sum()
    crowd.relax(200)
    # Each grain gives up half of its last overlap with another, or all of that with a wall.
    return crowd.scale - (crowd.deepest(share=0.5) + 1e-6) / crowd.particles.inradii()


def _loops(unit: Outline, crowd: Crowd, scales: Reals, rng: np.random.Generator) -> list[Reals]:
    """Returns the nodes around each grain."""
    if crowd.particles.corners is None:
        shapes = _flatten_contacts(unit, crowd.centers, scales * crowd.particles.radii)
    else:
        shapes = [
            polygon_nodes(scale / crowd.scale * one, rng) for scale, one in zip(scales, crowd.corners(), strict=True)
        ]
    loops = [center + nodes for center, nodes in zip(crowd.centers, shapes, strict=True)]
    return [loop - unit.overshoot(loop, 0.0) for loop in loops]  # a flat side's ends would pass a round wall


def _flatten_contacts(unit: Outline, centers: Reals, radii: Reals) -> list[Reals]:
    """Returns a polygon around each circle, with a side that faces each near neighbor and wall.

    Polygons inside the circles would not touch, and a corner on a corner would slip off at the first load.
    """
    steps = np.minimum(1 / radii, 2 * math.pi / LEAST_SIDES)
    reach = radii / np.cos(0.75 * steps)  # no corner lies farther out
    one, other = near_pairs(centers, reach)
    grains, toward = [one, other], [centers[other] - centers[one], centers[one] - centers[other]]
    outward = {"bottom": (0, -1), "right": (1, 0), "top": (0, 1), "left": (-1, 0)}
    for name, depths in unit.depths(centers).items():
        grains.append(np.flatnonzero(depths < reach))
        toward.append(centers[grains[-1]] if isinstance(unit, Disc) else np.tile(outward[name], (len(grains[-1]), 1)))
    grain, (x, y) = np.concatenate(grains), np.concatenate(toward).T
    order = np.lexsort((np.arctan2(y, x), grain))
    faced = np.split(np.arctan2(y, x)[order], np.searchsorted(grain[order], np.arange(1, len(radii))))

    shapes = []
    for radius, step, angles in zip(radii, steps, faced, strict=True):
        angles = angles if len(angles) else np.array([radius])  # a loose grain may face any way
        arcs = np.diff(angles, append=angles[0] + 2 * math.pi)
        counts = np.maximum(np.rint(arcs / step), 1).astype(np.int64)
        arc, rank = expand(counts)
        turn = (arcs / counts)[arc]
        shapes.append((radius / np.cos(turn / 2))[:, None] * direction(angles[arc] + (rank + 0.5) * turn))
    return shapes
