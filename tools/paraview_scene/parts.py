"""What the scenes of plane bodies and of solids share."""

from __future__ import annotations

import math
import sys
from typing import Any

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

Proxy = Any  # ParaView makes its classes at run time

# The colors of outputs/palette.hpp.
STRESS_COLORS = [(108, 163, 212), (184, 219, 235), (240, 238, 230), (250, 182, 104), (217, 72, 48)]
TIME_COLORS = [(222, 62, 48), (250, 156, 66), (248, 226, 120), (116, 204, 164), (72, 146, 222)]
CRACK_COLOR = [0.06, 0.08, 0.12]
DAMAGE_COLOR = [0.42, 0.44, 0.48]
GLASS_COLOR = [0.59, 0.67, 0.77]
FIELDS = {"principal_stress": "POINTS", "displacement": "POINTS", "velocity": "POINTS", "fragment": "CELLS"}
LIT, UNLIT = {"Ambient": 0.25, "Diffuse": 0.8}, {"Ambient": 1.0, "Diffuse": 0.0}
CAPTION_HEIGHT = 90  # pixels below the body, for the time and the color bar


def warped_part(reader: Proxy, name: str, scale: float) -> Proxy:
    part = simple.ExtractBlock(registrationName=f"{name} part", Input=reader, Selectors=[f"/Root/{name}"])
    return simple.WarpByVector(registrationName=name, Input=part, Vectors=["POINTS", "displacement"], ScaleFactor=scale)


def grid_at(source: Proxy, time: float) -> Any:
    source.UpdatePipeline(time)
    data = servermanager.Fetch(source)
    if not data.IsA("vtkCompositeDataSet"):
        return data
    leaves = data.NewIterator()
    leaves.InitTraversal()
    return leaves.GetCurrentDataObject()


def survey(bulk: Proxy, times: list[float], field: str, axes: Any) -> tuple[Any, list[float]]:
    """The low and high corners of a box along `axes`, and the color range, that suit all frames, from a few of them."""
    boxes, lows, highs = [], [], []
    for time in sorted({*times[:: max(len(times) // 6, 1)], times[-1]}):
        grid = grid_at(bulk, time)
        points = vtk_to_numpy(grid.GetPoints().GetData()) @ axes.T
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) > 0:  # a stray chip must not shrink the picture of the body
            boxes.append(np.percentile(points, [0.1, 99.9], axis=0))
        arrays = grid.GetPointData() if FIELDS[field] == "POINTS" else grid.GetCellData()
        values = vtk_to_numpy(arrays.GetArray(field))
        values = np.linalg.norm(values, axis=1) if values.ndim > 1 else values
        values = values[np.isfinite(values)]
        if len(values) > 0:  # nor a crack tip wash out its colors
            lows.append(np.percentile(values, 0.2))
            highs.append(np.percentile(values, 99.8))
    box = np.array([np.min(boxes, axis=0)[0], np.max(boxes, axis=0)[1]])
    low, high = min(np.percentile(lows, 25), 0.0), max(np.percentile(highs, 75), 0.0)
    return box, [float(low), float(high if high > low else low + 1)]


def make_view(box: Any, axes: Any, width: int, *, is_solid: bool) -> Proxy:
    sides = box[1] - box[0]
    across, up = 1.06 * sides[0], 1.06 * sides[1] + 0.02 * sides[0]
    body_height = min(max(width * up / across, 0.1 * width), 0.7 * width)
    height = 16 * math.ceil((body_height + CAPTION_HEIGHT) / 16)  # video codecs work in blocks of 16
    pixel = max(across / width, up / (height - CAPTION_HEIGHT))
    center = (box.mean(axis=0) - [0, pixel * CAPTION_HEIGHT / 2, 0]) @ axes

    view = simple.CreateRenderView(ViewSize=[width, height], InteractionMode="3D" if is_solid else "2D")
    view.OrientationAxesVisibility = view.UseLight = int(is_solid)
    view.OrientationAxesLabelColor = CRACK_COLOR
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    simple.AssignViewToLayout(view, simple.CreateLayout("cleave"))
    simple.Render(view)  # the first one resets the camera
    view.CameraParallelProjection = 1
    view.CameraFocalPoint = view.CenterOfRotation = center.tolist()
    view.CameraPosition = (center + 3 * pixel * width * axes[2]).tolist()
    view.CameraViewUp = axes[1].tolist()
    view.CameraParallelScale = pixel * height / 2
    return view


def color_by(display: Proxy, array: tuple[str, str], ends: list[float], ramp: list[tuple[int, int, int]]) -> Proxy:
    colors = simple.GetColorTransferFunction(array[1])
    colors.AutomaticRescaleRangeMode = "Never"
    colors.ColorSpace = "RGB"
    stops = np.linspace(ends[0], ends[1], len(ramp))
    colors.RGBPoints = np.column_stack([stops, np.array(ramp) / 255]).ravel().tolist()
    # ColorBy would look for a range, and warn that a frame without cracks has none.
    display.ColorArrayName, display.LookupTable = list(array), colors
    return colors


def show_color_bar(colors: Proxy, view: Proxy, field: str, left: float) -> None:
    bar = simple.GetScalarBar(colors, view)
    bar.Visibility = 1
    bar.Title, bar.ComponentTitle = field.replace("_", " "), ""
    bar.Orientation, bar.WindowLocation, bar.Position = "Horizontal", "Any Location", [left, 14 / view.ViewSize[1]]
    bar.ScalarBarLength = 0.3
    bar.TitleColor = bar.LabelColor = CRACK_COLOR
    bar.RangeLabelFormat = "%.2g" if "%" in bar.RangeLabelFormat else "{:.2g}"


def facets_where(cracks: Proxy, *, are_broken: bool) -> Proxy:
    name = "broken" if are_broken else "damaged"
    facets = simple.Threshold(registrationName=name, Input=cracks, Scalars=["CELLS", "broken_at"])
    # `broken_at` is -1 while a facet holds. At creation, ParaView takes a 0 for "not set".
    facets.LowerThreshold, facets.UpperThreshold = (0.0, sys.float_info.max) if are_broken else (-1.0, -1.0)
    return facets


def show_plain(source: Proxy, view: Proxy, color: list[float], **properties: float) -> None:
    display = simple.Show(source, view, **properties)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = color


def show_time(reader: Proxy, view: Proxy, corner: str, note: str = "") -> None:
    label = simple.AnnotateTimeFilter(registrationName="time", Input=reader, Format="t = {time:.3e}" + note)
    simple.Show(label, view, Color=CRACK_COLOR, FontSize=20, WindowLocation=corner)
