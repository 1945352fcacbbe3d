"""One of each kind of specimen, for the tests of their geometry, their errors and their runs."""

import functools

from cleave.specimens import Disc, JointSet, Rectangle, aggregates, bedding, joints, packing, voronoi_grains

BOX = Rectangle(30, 24)
DISC = Disc(15)


# In millimeters, tonnes, seconds and megapascals.
ROCK = {"young": 30e3, "poisson": 0.2, "density": 2.5e-9}
STRONG = {"strength": 30, "fracture_energy": 0.05}
WEAK = {"strength": 3, "fracture_energy": 0.002}
PULL = [{"on": "top", "velocity_y": 100}, {"on": "bottom", "velocity_y": -100}]


def crossing_sets(h):
    return [
        JointSet(dip=5, spacing=4 * h, spacing_scatter=0.8, dip_scatter=10),
        JointSet(dip=25, spacing=5 * h),
        JointSet(
            dip=100, spacing=4 * h, persistence=0.6, length=6 * h, length_scatter=0.5, dip_scatter=15, name="gash"
        ),
    ]


# Each kind as a function of the element size, which gives the generator and its own arguments.
KINDS = {
    "grains": lambda h: (voronoi_grains, {"grain_size": 4 * h, "regularity": 0}),
    "round aggregates": lambda h: (aggregates, {"diameters": (2 * h, 8 * h), "fraction": 0.5}),
    "crushed aggregates": lambda h: (
        aggregates,
        {"diameters": (3 * h, 8 * h), "fraction": 0.45, "shape": "polygonal", "aspect": 2},
    ),
    "bedding": lambda h: (bedding, {"dip": 8, "spacing": 4 * h, "spacing_scatter": 0.5}),
    "joints": lambda h: (joints, {"sets": crossing_sets(h)}),
    "round packing": lambda h: (packing, {"diameters": (2.5 * h, 6 * h)}),
    "angular packing": lambda h: (packing, {"diameters": (3 * h, 6 * h), "shape": "polygonal"}),
}


def make(kind, outline=BOX, element_size=1, **changes):
    function, arguments = KINDS[kind](element_size if isinstance(element_size, int | float) else 1)
    return function(outline, element_size=element_size, **(arguments | changes))


def outline_of(seed):
    return DISC if seed % 2 else BOX


@functools.cache
def sample(kind, seed):
    return make(kind, outline_of(seed), seed=seed)


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def areas(mesh):
    a, b, c = mesh.points[mesh.cells.T]
    return cross(b - a, c - a) / 2
