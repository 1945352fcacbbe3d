"""Has Gmsh fill a drawing with triangles, checks them, and makes the mesh. The element size is 1 until the end."""

import importlib.util
import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from cleave.arrays import Integers, Reals
from cleave.errors import RunFailed
from cleave.mesh import Mesh
from cleave.specimens import gmsh_worker
from cleave.specimens.even_out import even_out
from cleave.specimens.network import Network
from cleave.specimens.outline import TRIANGLES_PER_AREA, Outline
from cleave.specimens.vectors import Flags, cross, edge_keys, ring

MISSING_LIBRARIES = (
    "Gmsh's library needs OpenGL, X11 and OpenMP, even where there is no screen. On Debian or Ubuntu, run: "
    "apt-get install libglu1-mesa libgl1 libxcursor1 libxft2 libxinerama1 libgomp1"
)


@dataclass(frozen=True)
class Triangles:
    """Counter-clockwise triangles, and the region of each: the part that the drawing's edges enclose, from 0."""

    points: Reals
    cells: Integers
    region: Integers
    borders: Integers  # the edges between two regions
    border_to_cells: Integers

    @property
    def areas(self) -> Reals:
        """The area of each triangle."""
        return _areas(self.points, self.cells)


def triangulate(
    points: Reals, loops: list[int], lines: Integers, walls: Integers, rng: np.random.Generator
) -> Triangles:
    """Fills counter-clockwise loops of consecutive points, of the given lengths. The first also holds `lines`.

    The points keep their indices, and every edge of a loop or of `lines` is a side of a triangle. Of the lines,
    only the `walls` part regions.
    """
    outer = np.concatenate([ring(count, end - count) for count, end in zip(loops, np.cumsum(loops), strict=True)])
    area = cross(points[outer[:, 0]], points[outer[:, 1]]).sum() / 2
    nodes, cells = _run_gmsh(points, loops, lines, timeout=120 + 0.005 * TRIANGLES_PER_AREA * area)
    is_clockwise = _areas(nodes, cells) < 0
    cells[is_clockwise] = cells[is_clockwise, ::-1]
    nodes, cells = even_out(nodes, cells, len(points), rng)

    sides = cells[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    order = np.argsort(edge_keys(sides), kind="stable")
    keys = edge_keys(sides)[order]
    shared = np.flatnonzero(keys[:-1] == keys[1:])
    if not (
        np.array_equal(nodes[: len(points)], points)
        and abs(np.abs(_areas(nodes, cells)).sum() - area) < 1e-8 * area
        and len(sides) - 2 * len(shared) == len(outer)
        and np.isin(edge_keys(lines), keys[shared]).all()
    ):
        raise RunFailed("Gmsh's triangles do not follow the specimen's lines. Try another seed, and report this.")

    one, other = order[shared] // 3, order[shared + 1] // 3
    region = connected_regions(len(cells), one, other, ~np.isin(keys[shared], edge_keys(walls)))
    parts = region[one] != region[other]
    return Triangles(nodes, cells, region, sides[order[shared[parts]]], np.column_stack([one, other])[parts])


def connected_regions(count: int, one: Integers, other: Integers, joins: Flags) -> Integers:
    """Numbers the regions of `count` cells, in which each of `one` hangs together with its `other` if it `joins`."""
    graph = coo_matrix((joins[joins], (one[joins], other[joins])), shape=(count, count))
    region: Integers = connected_components(graph, directed=False)[1].astype(np.int64)
    return region


def fill(unit: Outline, network: Network, rng: np.random.Generator) -> tuple[Triangles, dict[str, Integers]]:
    """Fills a network's outline. Returns the groups of the outline's edges and of the embedded lines too."""
    lines = np.unique(np.concatenate([network.edges, *network.embedded.values()]), axis=0)
    triangles = triangulate(network.points, [network.rim], lines, network.edges, rng)
    rim = ring(network.rim)
    sides = {name: rim[(depths < 1e-6).all(axis=1)] for name, depths in unit.depths(network.points[rim]).items()}
    return triangles, sides | network.embedded


def to_mesh(
    outline: Outline, unit: Outline, triangles: Triangles, groups: dict[str, Integers], cell_data: dict[str, Integers]
) -> Mesh:
    """Scales triangles from the `unit` outline to the user's, so that its edges land exactly on those."""
    points = triangles.points / unit.bounds[1] * outline.bounds[1]
    return Mesh(points, triangles.cells, groups=groups, cell_data=cell_data)


def _areas(points: Reals, cells: Integers) -> Reals:
    a, b, c = points[cells.T]
    return cross(b - a, c - a) / 2


def _run_gmsh(points: Reals, loops: list[int], lines: Integers, timeout: float) -> tuple[Reals, Integers]:
    """Returns the nodes and the triangles that the worker makes."""
    spec = importlib.util.find_spec("gmsh")
    if spec is None or spec.origin is None:
        raise RunFailed("Specimens are meshed by Gmsh, which is not installed. Run: pip install 'gmsh==4.15.*'")
    try:
        # In a session of its own, the worker leaves Ctrl-C to this process, and is killed if that raises here.
        worker = subprocess.run(
            [sys.executable, "-S", gmsh_worker.__file__, str(Path(spec.origin).parent)],
            input=pickle.dumps((points.tolist(), loops, lines.tolist())),
            capture_output=True,
            timeout=timeout,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise RunFailed(f"Gmsh did not finish in {timeout:.0f} s. Try another seed, and report this.") from None
    except OSError as error:
        raise RunFailed(f"Python could not be started as {sys.executable!r}, to run Gmsh: {error}") from None
    cause = worker.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if worker.returncode == gmsh_worker.CANNOT_LOAD:
        raise RunFailed(f"Gmsh could not be loaded: {cause}. {MISSING_LIBRARIES}")
    if worker.returncode != 0:
        raise RunFailed(f"Gmsh stopped with status {worker.returncode}: {cause or 'it may have run out of memory'}.")
    coordinates, tags, corners = (np.array(values) for values in pickle.loads(worker.stdout))
    order = np.argsort(tags)
    return coordinates.reshape(-1, 3)[order, :2], np.searchsorted(tags[order], corners).reshape(-1, 3)
