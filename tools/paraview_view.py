#!/usr/bin/env pvpython
"""Shows a cleave result in ParaView: warped, colored by principal stress, with its cracks.

    pvpython tools/paraview_view.py results/notched_bar
    pvpython tools/paraview_view.py results/notched_bar --picture bar.png --time 16e-6
    pvpython tools/paraview_view.py results/notched_bar --animation bar.ogv
    pvpython tools/paraview_view.py results/notched_bar --state bar.pvsm && paraview bar.pvsm

Without a display, put `xvfb-run -a -s -noreset` in front.
"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path
from typing import Any

try:
    from paraview import servermanager, simple
    from vtkmodules.util.numpy_support import vtk_to_numpy
except ImportError:
    print("paraview_view: cannot import ParaView. Run this script with pvpython.", file=sys.stderr)
    sys.exit(2)

import numpy as np

Proxy = Any  # ParaView makes its classes at run time

# The colors of cracks.png.
STRESS_COLORS = [(108, 163, 212), (184, 219, 235), (240, 238, 230), (250, 182, 104), (217, 72, 48)]
CRACK_COLOR = [0.06, 0.08, 0.12]
DAMAGE_COLOR = [0.42, 0.44, 0.48]
FIELDS = {"principal_stress": "POINTS", "displacement": "POINTS", "velocity": "POINTS", "fragment": "CELLS"}
CAPTION_HEIGHT = 90  # pixels below the body, for the time and the color bar


class UsageError(Exception):
    """Names the cause and the cure."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("result", type=Path, help="a result folder, or its frames.pvd")
    parser.add_argument("--picture", type=Path, metavar="FILE", help="save one frame (.png, .jpg)")
    parser.add_argument("--animation", type=Path, metavar="FILE", help="save all frames (.ogv, .avi, numbered .png)")
    parser.add_argument("--state", type=Path, metavar="FILE", help="save the scene for ParaView to open (.pvsm)")
    parser.add_argument("--time", type=float, help="show the frame nearest this time (default: the last)")
    parser.add_argument("--warp", type=float, default=1.0, help="scale of the displacements (default: 1)")
    parser.add_argument("--color", choices=FIELDS, default="principal_stress", help="the field to color by")
    parser.add_argument("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="the ends of the color scale")
    parser.add_argument("--width", type=int, default=1600, help="in pixels (default: 1600)")
    parser.add_argument("--fps", type=int, default=10, help="frames a second (default: 10)")
    arguments = parser.parse_args()
    if arguments.width < 400 or arguments.fps < 1:
        parser.error("--width must be at least 400, and --fps at least 1")
    if arguments.range and not arguments.range[0] < arguments.range[1]:
        parser.error("--range needs LOW below HIGH")
    return arguments


def find_collection(result: Path) -> Path:
    collection = result / "frames.pvd" if result.is_dir() else result
    if collection.suffix != ".pvd" or not collection.is_file():
        raise UsageError(f"{result}: no frames there. Name the folder of a run with output.frames above 0.")
    return collection.resolve()


def check_destination(path: Path | None, suffixes: list[str]) -> None:
    if path is None:
        return
    if path.suffix not in suffixes:
        raise UsageError(f"{path}: unknown format. End the name in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}. Create it first.")


def warped_part(reader: Proxy, name: str, scale: float) -> Proxy:
    part = simple.ExtractBlock(registrationName=f"{name} part", Input=reader, Selectors=[f"/Root/{name}"])
    return simple.WarpByVector(registrationName=name, Input=part, Vectors=["POINTS", "displacement"], ScaleFactor=scale)


def bulk_of_frame(bulk: Proxy, time: float) -> Any:
    bulk.UpdatePipeline(time)
    leaves = servermanager.Fetch(bulk).NewIterator()
    leaves.InitTraversal()
    return leaves.GetCurrentDataObject()


def survey(bulk: Proxy, times: list[float], field: str) -> tuple[list[float], list[float]]:
    """The box [xmin, ymin, xmax, ymax] and the color range that suit all the frames, from a few of them."""
    boxes, lows, highs = [], [], []
    for time in sorted({*times[:: max(len(times) // 6, 1)], times[-1]}):
        grid = bulk_of_frame(bulk, time)
        points = vtk_to_numpy(grid.GetPoints().GetData())[:, :2]
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) > 0:  # a stray chip must not shrink the picture of the body
            boxes.append(np.percentile(points, [0.1, 99.9], axis=0).ravel())
        arrays = grid.GetPointData() if FIELDS[field] == "POINTS" else grid.GetCellData()
        values = vtk_to_numpy(arrays.GetArray(field))
        values = np.linalg.norm(values, axis=1) if values.ndim > 1 else values
        values = values[np.isfinite(values)]
        if len(values) > 0:  # nor a crack tip wash out its colors
            lows.append(np.percentile(values, 0.2))
            highs.append(np.percentile(values, 99.8))
    box = [*np.min(boxes, axis=0)[:2], *np.max(boxes, axis=0)[2:]]
    low, high = min(np.percentile(lows, 25), 0.0), max(np.percentile(highs, 75), 0.0)
    return [float(side) for side in box], [float(low), float(high if high > low else low + 1)]


def make_view(box: list[float], width: int) -> Proxy:
    across, up = 1.06 * (box[2] - box[0]), 1.06 * (box[3] - box[1]) + 0.02 * (box[2] - box[0])
    body_height = min(max(width * up / across, 0.1 * width), 0.7 * width)
    height = 16 * math.ceil((body_height + CAPTION_HEIGHT) / 16)  # video codecs work in blocks of 16
    pixel = max(across / width, up / (height - CAPTION_HEIGHT))
    center = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2 - pixel * CAPTION_HEIGHT / 2]

    view = simple.CreateRenderView(ViewSize=[width, height], InteractionMode="2D", OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    view.UseLight = 0
    simple.AssignViewToLayout(view, simple.CreateLayout("cleave"))
    simple.Render(view)  # the first one resets the camera
    view.CameraParallelProjection = 1
    view.CameraFocalPoint = [*center, 0]
    view.CameraPosition = [*center, 3 * pixel * width]
    view.CameraParallelScale = pixel * height / 2
    return view


def show_bulk(bulk: Proxy, view: Proxy, field: str, low: float, high: float) -> None:
    display = simple.Show(bulk, view, Ambient=1.0, Diffuse=0.0)
    simple.ColorBy(display, (FIELDS[field], field))
    colors = simple.GetColorTransferFunction(field)
    colors.AutomaticRescaleRangeMode = "Never"
    colors.ColorSpace = "RGB"
    stops = np.linspace(low, high, len(STRESS_COLORS))
    colors.RGBPoints = np.column_stack([stops, np.array(STRESS_COLORS) / 255]).ravel().tolist()
    display.SetScalarBarVisibility(view, True)
    bar = simple.GetScalarBar(colors, view)
    bar.Title, bar.ComponentTitle = field.replace("_", " "), ""
    bar.Orientation, bar.WindowLocation, bar.Position = "Horizontal", "Any Location", [0.35, 14 / view.ViewSize[1]]
    bar.ScalarBarLength = 0.3
    bar.TitleColor = bar.LabelColor = CRACK_COLOR
    bar.RangeLabelFormat = "%.2g" if "%" in bar.RangeLabelFormat else "{:.2g}"


def show_cracks(cracks: Proxy, view: Proxy) -> None:
    # `broken_at` is -1 while a facet holds.
    for name, low, high, color, width in [
        ("damaged", -1.0, -1.0, DAMAGE_COLOR, 1.0),
        ("broken", 0.0, sys.float_info.max, CRACK_COLOR, 2.0),
    ]:
        facets = simple.Threshold(registrationName=name, Input=cracks, Scalars=["CELLS", "broken_at"])
        facets.LowerThreshold, facets.UpperThreshold = low, high  # at creation, ParaView takes a 0 for "not set"
        display = simple.Show(facets, view, LineWidth=width, Ambient=1.0, Diffuse=0.0)
        display.ColorArrayName = ["POINTS", ""]
        display.AmbientColor = display.DiffuseColor = color


def show_time(reader: Proxy, view: Proxy) -> None:
    label = simple.AnnotateTimeFilter(registrationName="time", Input=reader, Format="t = {time:.3e}")
    simple.Show(label, view, Color=CRACK_COLOR, FontSize=20, WindowLocation="Lower Left Corner")


def main() -> None:
    arguments = parse_arguments()
    collection = find_collection(arguments.result)
    check_destination(arguments.picture, [".png", ".jpg"])
    check_destination(arguments.animation, [".ogv", ".avi", ".png"])
    check_destination(arguments.state, [".pvsm"])

    reader = simple.PVDReader(registrationName=collection.parent.name, FileName=str(collection))
    times = np.atleast_1d(reader.TimestepValues).astype(float).tolist()
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    bulk = warped_part(reader, "bulk", arguments.warp)
    box, color_range = survey(bulk, times, arguments.color)

    view = make_view(box, 16 * round(arguments.width / 16))
    time = times[-1] if arguments.time is None else min(times, key=lambda other: abs(other - arguments.time))
    scene.AnimationTime = view.ViewTime = time
    show_bulk(bulk, view, arguments.color, *(arguments.range or color_range))
    show_cracks(warped_part(reader, "cracks", arguments.warp), view)
    show_time(reader, view)
    simple.SetActiveSource(bulk)
    simple.Render(view)

    if arguments.state:
        simple.SaveState(str(arguments.state))
    if arguments.picture and not simple.SaveScreenshot(str(arguments.picture), view):
        raise UsageError(f"{arguments.picture}: ParaView could not write it. Check the folder's permissions and space.")
    if arguments.animation and not simple.SaveAnimation(str(arguments.animation), view, FrameRate=arguments.fps):
        raise UsageError(f"{arguments.animation}: ParaView could not write it. Every build can write .png frames.")
    if not (arguments.state or arguments.picture or arguments.animation):
        simple.Interact(view)


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        print(f"paraview_view: {error}", file=sys.stderr)
        simple.Disconnect()  # a view left open would fail during the exit, and change its status
        sys.exit(2)
