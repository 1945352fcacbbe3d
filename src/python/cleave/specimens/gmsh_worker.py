"""The program that calls Gmsh, and the only place that imports it.

Gmsh has one session for each process, and changes signal handlers and the locale. So it gets a process of its own,
which reads a pickled drawing and writes the pickled triangles. It starts in less time without cleave and NumPy.
"""

import pickle
import sys
from array import array
from typing import Any

CANNOT_LOAD = 3  # the exit status
OPTIONS = {
    "General.Terminal": 0,
    "General.NumThreads": 1,
    "Geometry.AutoCoherence": 0,
    "Mesh.Algorithm": 5,  # Delaunay; the default makes a lattice
    "Mesh.MeshSizeMax": 1,
    "Mesh.MeshSizeFromPoints": 0,
    "Mesh.MeshSizeExtendFromBoundary": 0,  # a short edge must not breed small triangles
    "Mesh.LcIntegrationPrecision": 1e-2,  # each line is one edge, so there is nothing to integrate
}


def triangulate(
    gmsh: Any, points: list[list[float]], loops: list[int], lines: list[list[int]]
) -> tuple["array[float]", "array[int]", "array[int]"]:
    """Fills loops of consecutive points, of the given lengths. The first also holds the edges `lines`.

    Returns the nodes' coordinates, their tags, and the tags of the triangles' corners. Point i has the tag i + 1.
    """
    gmsh.initialize(readConfigFiles=False)
    for option, value in OPTIONS.items():
        gmsh.option.setNumber(option, value)
    geo = gmsh.model.geo

    def edge(start: int, end: int) -> int:
        tag: int = geo.addLine(start + 1, end + 1)
        geo.mesh.setTransfiniteCurve(tag, 2)
        return tag

    for index, (x, y) in enumerate(points):
        geo.addPoint(x, y, 0, tag=index + 1)
    first = 0
    for count in loops:
        geo.addPlaneSurface([geo.addCurveLoop([edge(first + k, first + (k + 1) % count) for k in range(count)])])
        first += count
    embedded = [edge(start, end) for start, end in lines]
    geo.synchronize()
    if embedded:
        gmsh.model.mesh.embed(1, embedded, 2, 1)
    gmsh.model.mesh.generate(2)
    tags, coordinates, _ = gmsh.model.mesh.getNodes(returnParametricCoord=False)
    return array("d", coordinates), array("q", tags), array("q", gmsh.model.mesh.getElementsByType(2)[1])


def main() -> None:
    """Meshes the drawing on standard input, with the `gmsh` module of the folder that the argument names."""
    sys.path.append(sys.argv[1])
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import gmsh
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(CANNOT_LOAD)
    pickle.dump(triangulate(gmsh, *pickle.load(sys.stdin.buffer)), sys.stdout.buffer)


if __name__ == "__main__":
    main()
