"""Seeded specimens of ceramics, concrete, rock and granular matter. Each function returns a `cleave.Mesh` with groups.

from cleave import specimens

case.mesh = specimens.voronoi_grains(specimens.Rectangle(1e-3, 1e-3), element_size=2e-5, grain_size=1e-4, seed=7)
"""

from cleave.specimens.concrete import aggregates
from cleave.specimens.granular import packing
from cleave.specimens.outline import Disc, Rectangle
from cleave.specimens.polycrystal import voronoi_grains
from cleave.specimens.rock import JointSet, bedding, joints

__all__ = ["Disc", "JointSet", "Rectangle", "aggregates", "bedding", "joints", "packing", "voronoi_grains"]
