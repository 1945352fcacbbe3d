"""A plane body, warped, with its cracks as lines."""

from __future__ import annotations

import argparse

import numpy as np
from paraview import simple

from paraview_scene.parts import (
    CRACK_COLOR,
    DAMAGE_COLOR,
    FIELDS,
    STRESS_COLORS,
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


def show_plane_body(reader: Proxy, bulk: Proxy, times: list[float], arguments: argparse.Namespace) -> Proxy:
    field = arguments.color
    box, ends = survey(bulk, times, field, np.eye(3))
    view = make_view(box, np.eye(3), arguments.width, is_solid=False)
    display = simple.Show(bulk, view, **UNLIT)
    show_color_bar(color_by(display, (FIELDS[field], field), arguments.range or ends, STRESS_COLORS), view, field, 0.35)
    cracks = warped_part(reader, "cracks", arguments.warp)
    show_plain(facets_where(cracks, are_broken=False), view, DAMAGE_COLOR, LineWidth=1.0, **UNLIT)
    show_plain(facets_where(cracks, are_broken=True), view, CRACK_COLOR, LineWidth=2.0, **UNLIT)
    show_time(reader, view, "Lower Left Corner")
    return view
