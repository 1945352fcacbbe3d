#!/usr/bin/env pvpython
"""Shows a cleave result in ParaView: warped, colored by principal stress, with its cracks.

    pvpython tools/paraview_view.py results/notched_bar
    pvpython tools/paraview_view.py results/notched_bar --picture bar.png --time 16e-6
    pvpython tools/paraview_view.py results/notched_bar --animation bar.ogv
    pvpython tools/paraview_view.py results/notched_bar --state bar.pvsm && paraview bar.pvsm

A solid is shown twice: see-through with its cracks inside, and warped with its fragments apart.

Without a display, put `xvfb-run -a -s -noreset` in front.
"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

try:
    from paraview import simple
except ImportError:
    print("paraview_view: cannot import ParaView. Run this script with pvpython.", file=sys.stderr)
    sys.exit(2)

import numpy as np
from paraview_scene.parts import FIELDS, grid_at, warped_part
from paraview_scene.plane import show_plane_body
from paraview_scene.solid import show_solid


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
    parser.add_argument(
        "--explode",
        type=float,
        metavar="FACTOR",
        help="multiply the distances of a solid's fragments from its center (default: 1.5 if it cracks, else 1)",
    )
    parser.add_argument("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="the ends of the color scale")
    parser.add_argument("--width", type=int, default=1600, help="in pixels (default: 1600)")
    parser.add_argument("--fps", type=int, default=10, help="frames a second (default: 10)")
    arguments = parser.parse_args()
    if arguments.width < 400 or arguments.fps < 1:
        parser.error("--width must be at least 400, and --fps at least 1")
    if arguments.explode is not None and not 1 <= arguments.explode < math.inf:
        parser.error("--explode must be at least 1")
    if arguments.range and not arguments.range[0] < arguments.range[1]:
        parser.error("--range needs LOW below HIGH")
    arguments.width = 16 * round(arguments.width / 16)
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
    is_solid = grid_at(bulk, times[0]).GetCell(0).GetCellDimension() == 3
    view = (show_solid if is_solid else show_plane_body)(reader, bulk, times, arguments)
    time = times[-1] if arguments.time is None else min(times, key=lambda other: abs(other - arguments.time))
    scene.AnimationTime = view.ViewTime = time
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
