"""Fills a box of Voronoi grains with tetrahedra, and checks them. The element size is 1."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay

from cleave.arrays import Integers, Reals
from cleave.errors import RunFailed
from cleave.specimens.meshing import connected_regions
from cleave.specimens.polyhedra import Tessellation
from cleave.specimens.solid_nodes import Nodes, on_sides, place_nodes
from cleave.specimens.thicken import FACES, thicken, thicknesses, volumes

SIDES = ["left", "right", "bottom", "top", "back", "front"]
LEAST_THICKNESS = 0.25
LEAST_GRAIN_VOLUME = 1.0  # a smaller chip joins its neighbors
ATTEMPTS = 8


@dataclass(frozen=True)
class Tetrahedra:
    """Right-handed tetrahedra, and the grain of each, from 0."""

    points: Reals
    cells: Integers
    region: Integers
    borders: Integers  # the faces between two grains
    sides: dict[str, Integers]  # the faces on each side of the box


def fill_box(size: Reals, grains: Tessellation, rng: np.random.Generator) -> Tetrahedra:
    """Meshes the box from the origin to `size`."""
    points, cells, seeds = _thick_tetrahedra(place_nodes(size, grains.cut_by_box(size), rng), size, grains)
    faces = cells[:, FACES].reshape(-1, 3)
    first, second = _twins(faces)
    outer = np.delete(faces, np.concatenate([first, second]), axis=0)
    sides = {
        name: outer[(points[outer, side // 2] == side % 2 * size[side // 2]).all(axis=1)]
        for side, name in enumerate(SIDES)
    }
    if sum(map(len, sides.values())) != len(outer):
        raise RunFailed("The tetrahedra do not fill the box. Try another seed, and report this.")
    one, other = first // 4, second // 4
    region = _whole_grains(seeds, volumes(points, cells), one, other)
    return Tetrahedra(points, cells, region, faces[first[region[one] != region[other]]], sides)


def _thick_tetrahedra(nodes: Nodes, size: Reals, grains: Tessellation) -> tuple[Reals, Integers, Integers]:
    """Returns the points, the cells and each cell's seed. A tetrahedron that stays thin loses a node, for a new try."""
    homes, slides = nodes.points, nodes.slides
    for _ in range(ATTEMPTS):
        cells = _delaunay(homes, size)
        is_held = on_sides(homes, size)
        in_box = ~is_held[:, :, None] * np.eye(3)
        # Nodes leave their grains' faces reluctantly at first, and freely only for the few tetrahedra that need it.
        points = thicken(homes, cells, in_box @ (0.8 * slides + 0.2 * np.eye(3)) @ in_box, target=0.45, sweeps=40)
        points = thicken(points, cells, in_box, target=0.38, sweeps=15)
        thin = cells[thicknesses(points, cells) < LEAST_THICKNESS]
        if len(thin) == 0:
            return points, cells, grains.grain_at(homes[cells].mean(axis=1))
        freest = thin[np.arange(len(thin)), is_held[thin].sum(axis=2).argmin(axis=1)]
        homes, slides = np.delete(homes, freest, axis=0), np.delete(slides, freest, axis=0)
    raise RunFailed("Some tetrahedra are too thin to be stepped. Try another seed, and report this.")


def _delaunay(points: Reals, size: Reals) -> Integers:
    """Four far points enclose the box, since Qhull is slow on a hull with flat sides, and leaves flat cells there."""
    far = size / 2 + (size.sum() + 20) * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    cells: Integers = Delaunay(np.concatenate([points, far])).simplices.astype(np.int64)
    cells = cells[(cells < len(points)).all(axis=1)]
    is_left_handed = volumes(points, cells) < 0
    cells[is_left_handed] = cells[is_left_handed][:, [0, 2, 1, 3]]
    return cells


def _twins(faces: Integers) -> tuple[Integers, Integers]:
    """Returns the two places of each face that is listed twice."""
    corners = np.sort(faces, axis=1)
    keys = corners[:, 0] << 42 | corners[:, 1] << 21 | corners[:, 2]  # the largest specimen has under 2²¹ nodes
    order = np.argsort(keys, kind="stable")
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    return order[shared], order[shared + 1]


def _whole_grains(seeds: Integers, volume: Reals, one: Integers, other: Integers) -> Integers:
    """Numbers the grains, each of which is one piece. The cells `one` and `other` share faces."""
    piece = connected_regions(len(seeds), one, other, seeds[one] == seeds[other])
    region = np.where(np.bincount(piece, volume)[piece] >= LEAST_GRAIN_VOLUME, piece, -1)
    while (region < 0).any():
        for taker, giver in ((one, other), (other, one)):
            takes = (region[taker] < 0) & (region[giver] >= 0)
            region[taker[takes]] = region[giver[takes]]
    numbered: Integers = np.unique(region, return_inverse=True)[1]
    return numbered
