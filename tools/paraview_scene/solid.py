"""A solid with its fragments apart. Once it cracks, a see-through copy beside it shows the cracks inside."""

from __future__ import annotations

import argparse
from typing import Any

import numpy as np
from paraview import simple

from paraview_scene.parts import (
    DAMAGE_COLOR,
    GLASS_COLOR,
    LIT,
    STRESS_COLORS,
    TIME_COLORS,
    UNLIT,
    Proxy,
    color_by,
    facets_where,
    make_view,
    show_color_bar,
    show_plain,
    show_time,
    survey,
    warped_part,
)

# ParaView has no filter that moves each fragment as a whole. This one also gives neighbors in rank unlike colors.
EXPLODE = """
import numpy
from vtkmodules.util.numpy_support import vtk_to_numpy
body = inputs[0]
points, fragments = numpy.array(body.Points), numpy.array(body.CellData["fragment"])
cells = vtk_to_numpy(body.VTKObject.GetCells().GetConnectivityArray()).reshape(len(fragments), -1)
owners = numpy.zeros(len(points), int)
owners[cells] = fragments[:, None]
centers = numpy.column_stack([numpy.bincount(owners, x) for x in points.T]) / numpy.bincount(owners).clip(1)[:, None]
output.ShallowCopy(body.VTKObject)
output.Points = points + ({factor} - 1) * (centers[owners] - numpy.nanmedian(points, axis=0))
output.CellData.append(fragments * 0.618034 % 1, "fragment_color")
"""


def camera_axes(sides: Any) -> Any:
    """Rightward, upward and toward the viewer, for a solid whose box has these sides. See outputs/solid/camera.cpp."""
    x, y, z = np.eye(3)
    is_slab = sides[2] < 0.3 * min(sides[:2])
    across, upright = (x, y) if is_slab else (y if sides[1] > 1.5 * sides[0] else x, z)
    toward = np.cross(across, upright) + (0.7 if is_slab else 1) * (0.613 * across + 0.487 * upright)
    right = np.cross(upright, toward)
    return np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(toward, right), toward)])


def show_cracks_inside(shell: Proxy, broken: Proxy, view: Proxy, shift: list[float], ends: list[float]) -> None:
    def moved(name: str, source: Proxy) -> Proxy:
        transform = simple.Transform(registrationName=name, Input=source)
        transform.Transform.Translate = shift
        return transform

    surface = simple.ExtractSurface(registrationName="shell", Input=moved("undeformed", shell))
    show_plain(surface, view, GLASS_COLOR, Opacity=0.12, **LIT)
    edges = simple.FeatureEdges(registrationName="edges", Input=surface, FeatureAngle=37)
    show_plain(edges, view, DAMAGE_COLOR, **UNLIT)
    display = simple.Show(moved("cracks inside", broken), view, **LIT)
    show_color_bar(color_by(display, ("CELLS", "broken_at"), ends, TIME_COLORS), view, "broken_at", 0.15)


def show_solid(reader: Proxy, bulk: Proxy, times: list[float], arguments: argparse.Namespace) -> Proxy:
    field = arguments.color
    broken = facets_where(warped_part(reader, "cracks", 0), are_broken=True)
    broken.UpdatePipeline(times[-1])
    has_cracked = broken.GetDataInformation().GetNumberOfCells() > 0
    breaking_times = list(broken.CellData["broken_at"].GetRange()) if has_cracked else []
    factor = arguments.explode or (1.5 if has_cracked else 1)
    whole = simple.MergeBlocks(registrationName="one grid", Input=bulk, MergePoints=0)
    apart = simple.ProgrammableFilter(registrationName="fragments", Input=whole, Script=EXPLODE.format(factor=factor))
    # The first frame's surface has no crack faces, which would hide the cracks.
    shell = simple.ForceTime(registrationName="first frame", Input=warped_part(reader, "bulk", 0), ForcedTime=times[0])
    axes = camera_axes(np.ptp(survey(shell, times[:1], field, np.eye(3))[0], axis=0))

    box, ends = survey(apart, times, field, axes)
    if has_cracked:
        rest, _ = survey(shell, times[:1], field, axes)
        shift = box.mean(axis=0) - rest.mean(axis=0)
        shift[0] = box[0, 0] - rest[1, 0] - 0.1 * (rest[1, 0] - rest[0, 0])
        box = np.array([np.minimum(box[0], rest[0] + shift), np.maximum(box[1], rest[1] + shift)])
    view = make_view(box, axes, arguments.width, is_solid=True)
    if has_cracked:
        first, last = breaking_times
        show_cracks_inside(shell, broken, view, (shift @ axes).tolist(), [first if first < last else 0, last or 1])
    display = simple.Show(apart, view, **LIT)
    if field == "fragment":
        color_by(display, ("CELLS", "fragment_color"), [0, 1], TIME_COLORS)
    else:
        show_color_bar(color_by(display, ("POINTS", field), arguments.range or ends, STRESS_COLORS), view, field, 0.6)
    show_time(reader, view, "Upper Left Corner", f", exploded {factor:g} times" if factor > 1 else "")
    return view
